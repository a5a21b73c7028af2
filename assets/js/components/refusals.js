// Refused entries. A reply reports only its own, so earlier ones are kept here until they are corrected.

import { followers } from "../session.js";

/** @type {Map<string, { texts: string[], problem: string }>} by control */
export const refusals = new Map();

followers.add((reply, edited) => {
  if (!reply) return;
  const accepted = edited.filter((name) => !(name in reply.problems));
  const corrections = accepted.filter((name) => refusals.delete(name));
  // Any other change shows that the user has moved on.
  if (!edited.length || corrections.length < accepted.length) refusals.clear();
});
