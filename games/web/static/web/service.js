// The page's one connection to the service, by way of the TypeScript SDK in clients/typescript.

import { Whist } from "../whist-client/index.js";
import { storage } from "./preferences.js";
import { language } from "./words/index.js";

export { WhistError } from "../whist-client/index.js";

export const whist = new Whist({ url: location.origin, storage, language, webSockets: true });

/** Sends no token, since a suspended player's is refused on every route. */
export const anonymous = new Whist({ url: location.origin, language });

/** My part in the shuffle. */
export const newEntropy = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
