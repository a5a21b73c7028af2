// Ctrl+Z in Learn, and the offer to take back a change that has reset some of the user's work.

import { commands, find } from "./dom.js";
import { followers, goTo } from "./session.js";
import { clear, warn } from "./status.js";

const LIST = new Intl.ListFormat("en-GB");

/** @type {{ address: string, cause: string, text: string } | null} */
let offer = null;
let lastAddress = "";

commands.undo = () => (offer ? goTo(offer.address) : find("[data-edits*=undo]")?.click());

followers.add((reply, edited) => {
  if (!reply) return;
  const cause = [...new Set(edited)].join();
  if (reply.reset?.length) {
    const text = `That also reset ${LIST.format(reply.reset.map((label) => `“${label}”`))}.`;
    offer = { address: lastAddress, cause, text };
  } else if (cause !== offer?.cause && location.href !== lastAddress) {
    offer = null; // it outlasts further steps of the same slider, and a finer picture
  }
  lastAddress = location.href;
  if (offer) warn("reset", offer.text, { action: "Undo", onAction: commands.undo });
  else clear("reset");
});
