// The server's time. A device's own clock may be minutes off.

const DATE_HEADER_ERROR_MS = 3000;

export class Clock {
  #skew = 0;

  now() {
    return Date.now() + this.#skew;
  }

  /** @param {string} serverTime From a stream's message. */
  set(serverTime) {
    const skew = Date.parse(serverTime) - Date.now();
    if (!Number.isNaN(skew)) this.#skew = skew;
  }

  /**
   * A table's first view comes before any `server_time`. The header has whole seconds, so it only mends a large error.
   * @param {string | null} dateHeader
   */
  setRoughly(dateHeader) {
    if (dateHeader && Math.abs(Date.parse(dateHeader) - this.now()) > DATE_HEADER_ERROR_MS) this.set(dateHeader);
  }

  /** @param {string | null | undefined} deadline */
  secondsUntil(deadline) {
    return deadline ? Math.max(0, (Date.parse(deadline) - this.now()) / 1000) : null;
  }
}
