// What this browser remembers. Where storage is forbidden, it lasts as long as the page.

const unsaved = new Map();

export const storage = {
  getItem: (key) => attempt(() => localStorage.getItem(key), () => unsaved.get(key) ?? null),
  setItem: (key, value) => attempt(() => localStorage.setItem(key, value), () => unsaved.set(key, value)),
  removeItem: (key) => attempt(() => localStorage.removeItem(key), () => unsaved.delete(key)),
};

function attempt(action, fallback) {
  try {
    return action();
  } catch {
    return fallback();
  }
}

export const recall = (name) => storage.getItem(`whist.${name}`);
export const remember = (name, value) => storage.setItem(`whist.${name}`, value);

/** In milliseconds: how long a bot waits, and how long a finished trick and a hand's score stay. */
export const PACES = {
  calm: { bot: 700, trick: 1100, score: 2600 },
  brisk: { bot: 150, trick: 350, score: 1200 },
};

/** The first of each is the default. */
export const CHOICES = {
  level: ["club", "beginner", "expert"],
  length: ["game", "hand"],
  pace: Object.keys(PACES),
  match_pace: ["normal", "fast", "slow", "correspondence"],
};

export const chosen = (name) => CHOICES[name].find((value) => value === recall(name)) ?? CHOICES[name][0];

export const pace = () => PACES[chosen("pace")];
