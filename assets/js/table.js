// The door to Fit my data's table. Its scripts in table/, and the grid's library, load when it is first shown.

import { credentials, currentLink } from "./conversation/address.js";
import { byId, commands, download, messageOf, postOrExplain } from "./dom.js";
import { fileOf, hasUnsavedTyping, hold, revisionOf, tagOf } from "./keyring.js";
import { followers, whenSettled } from "./session.js";
import { clear, say, warn } from "./status.js";

/** @type {typeof import("./table/panel.js") | undefined} */
let panel;
/** @type {import("./reply.js").Reply | null} */
let latest = null;

async function load() {
  try {
    const loaded = await import("./table/panel.js");
    if (!panel) loaded.show(latest, []);
    panel = loaded;
  } catch {
    byId("table-notes").textContent = "The table could not be loaded. Reload the page to try again.";
  }
}

followers.add((reply, edited) => {
  latest = reply ?? latest;
  if (panel) panel.show(reply, edited);
  else if (reply?.table) load();
});

commands.save = async () => {
  await panel?.whenSent();
  await whenSettled();
  const link = currentLink();
  say("saving", "Saving…", { progress: null });
  try {
    const response = await postOrExplain("table/save", credentials());
    download(await response.blob(), decodeURIComponent(response.headers.get("X-File-Name") ?? ""));
    const file = fileOf(link);
    if (file) hold(file.key, { saved: revisionOf(tagOf(link)) });
  } catch (error) {
    warn("file", `Nothing was saved. ${messageOf(error)}`);
  }
  clear("saving");
};

window.addEventListener("beforeunload", (event) => {
  if (panel?.hasUnsentTyping() || hasUnsavedTyping()) event.preventDefault();
});
