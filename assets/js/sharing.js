// The Share dialog.

import { byId, commands, postOrExplain } from "./dom.js";
import { fileOf, hold } from "./keyring.js";
import { addressWith, credentials, currentLink } from "./session.js";
import { clear, warn } from "./status.js";

const ownFile = () => (credentials().shared ? undefined : fileOf(currentLink()));
export const sharedAddress = () => addressWith(ownFile()?.shared);

function showShare() {
  const needsConsent = Boolean(ownFile()) && !ownFile().shared;
  byId("share-consent").hidden = !needsConsent;
  byId("share-open").hidden = needsConsent;
  byId("share-granted").hidden = needsConsent || !ownFile();
  const expires = new Date(1000 * document.querySelector("[data-expires]")?.dataset.expires);
  byId("share-expiry").textContent = `Anyone with this link can open your file until ${expires.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}.`;
  byId("copy-link").textContent = "Copy link";
  if (!needsConsent) window.dash_clientside.set_props("share-address", { data: sharedAddress() });
}

async function changeSharing(path) {
  try {
    const { key } = ownFile();
    hold(key, { shared: (await (await postOrExplain(path, { key })).json()).shared });
    clear("file");
    showShare();
  } catch (error) {
    byId("share-dialog").close();
    warn("file", error.message);
  }
}

Object.assign(commands, {
  export() {
    byId("export-note").textContent = "Each plot has its own PNG and SVG buttons.";
    byId("export-dialog").showModal();
  },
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
