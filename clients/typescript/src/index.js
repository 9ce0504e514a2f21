export { Whist } from "./client.js";
export { WhistError } from "./errors.js";
