// Starts the page. docs/architecture.md says how the parts fit.

import { showLetters, showPresenting } from "./classroom.js";
import { byId, commands, on, whenFound } from "./dom.js";
import "./exports.js";
import { claimFile, startFiles } from "./files.js";
import "./gestures/picking.js";
import { restoreControls, showReply } from "./page.js";
import { commit, listeners, open } from "./session.js";
import "./sharing.js";
import { showStatus } from "./status.js";

function openAddress() {
  claimFile();
  open(location.search + location.hash);
}

// The first question goes out while Dash is still building the layout.
let early = null;
listeners.reply = (...answer) => (early = answer);
openAddress();
await whenFound(() => byId("page"));
Object.assign(listeners, { reply: showReply, dropped: restoreControls });
showPresenting();
showLetters();
showStatus();
if (early) showReply(...early);
startFiles();

window.addEventListener("popstate", openAddress);
on("click", "[data-edits]", (button) => commit(JSON.parse(button.dataset.edits)));
on("click", "[data-command]", (button) => commands[button.dataset.command]());
on("click", "[data-link]", (button) => {
  button.closest("dialog")?.close();
  if (!button.dataset.tour) commands.skip(); // or Space would press Tours again
  open(button.dataset.link, true);
});
