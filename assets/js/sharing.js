// The Share dialog.

import { byId, commands, postOrExplain } from "./dom.js";
import { current } from "./page.js";
import { addressWith, credentials, keys } from "./session.js";
import { warn } from "./status.js";

const usesOwnFile = () => Boolean(current?.file) && !credentials().shared;
export const sharedAddress = () => (usesOwnFile() ? addressWith(keys.shared ?? "") : addressWith());

function showShare() {
  const needsConsent = usesOwnFile() && !keys.shared;
  byId("share-consent").hidden = !needsConsent;
  byId("share-open").hidden = needsConsent;
  byId("share-granted").hidden = needsConsent || !usesOwnFile();
  const expires = new Date(1000 * document.querySelector("[data-expires]")?.dataset.expires);
  byId("share-expiry").textContent = `Anyone with this link can open your file until ${expires.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}.`;
  byId("copy-link").textContent = "Copy link";
  if (!needsConsent) window.dash_clientside.set_props("share-address", { data: sharedAddress() });
}

async function changeSharing(path) {
  try {
    keys.shared = (await (await postOrExplain(path, { key: keys.upload })).json()).shared ?? "";
    showShare();
  } catch (error) {
    byId("share-dialog").close();
    warn("file", error.message);
  }
}

Object.assign(commands, {
  share() {
    showShare();
    byId("share-dialog").showModal();
  },
  "share-file": () => changeSharing("upload/share"),
  "unshare-file": () => changeSharing("upload/unshare"),
  async "copy-link"() {
    getSelection().selectAllChildren(byId("share-link"));
    // A classroom server on plain http has no clipboard API.
    const copied = await navigator.clipboard?.writeText(byId("share-link").textContent).then(() => true, () => false);
    byId("copy-link").textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  },
});
