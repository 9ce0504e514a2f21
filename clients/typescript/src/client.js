// Who is playing. A newcomer becomes a guest at once, and may make that guest an account later.

import { recall, remember } from "../preferences.js";
import { get, patch, post } from "./http.js";

export let me = null;

export async function ensureSignedIn(guestName) {
  try {
    if (recall("token")) me = await get("/me");
  } catch (error) {
    if (error.code !== "unauthenticated") throw error;
    remember("token", null);
  }
  if (!recall("token")) adopt(await post("/auth/guest", { name: guestName }));
}

export async function rename(name) {
  if (name !== me.name) me = await patch("/me", { name });
}

export const register = async (credentials) => adopt(await post("/auth/register", credentials));
export const logIn = async (credentials) => adopt(await post("/auth/login", credentials));

export async function logOut() {
  await post("/auth/logout");
  remember("token", null);
}

function adopt({ token, user }) {
  remember("token", token);
  me = user;
}
