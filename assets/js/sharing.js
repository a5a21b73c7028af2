// The Share dialog. The link is known here; only its QR code needs the server.

import { addressWith, credentials, currentLink } from "./conversation/address.js";
import { watch } from "./conversation/unanswered.js";
import { byId, commands, dialog, find, messageOf, post, postOrExplain, setProps } from "./dom.js";
import { fileOf, hold, revisionOf, tagOf } from "./keyring.js";
import { isSettled } from "./session.js";
import { clear, warn } from "./status.js";

const ASK_AGAIN_MS = 2000;
const AWAITING_CHANGE = "Waiting for the server to take your last change. The link will appear when it has.";

const ownFile = () => (credentials().shared ? undefined : fileOf(currentLink()));
export const sharedAddress = () => addressWith(ownFile()?.shared);

function publicAddress() {
  const [address, base] = [sharedAddress(), byId("share-link").dataset.publicUrl];
  return base ? `${base.replace(/\/+$/, "")}/${address.slice(address.indexOf("?"))}` : address;
}

const askForCode = () => setProps("share-address", { data: byId("share-link").textContent });

/** @param {object | undefined} error */
export function codeRequestEnded(error) {
  if (error && dialog("share").open) setTimeout(askForCode, ASK_AGAIN_MS);
}

function showExpiry() {
  // The shared key ends in its time, in hexadecimal seconds.
  const expires = new Date(1000 * Number.parseInt(ownFile()?.shared?.split(".")[1] ?? "", 16));
  const time = expires.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  byId("share-expiry").textContent = `Anyone with this link can open your file until ${time}.`;
}

/** The button that was pressed may have gone with its part of the dialog. */
function keepFocus() {
  /** @param {Element | null} each */
  const isShown = (each) => dialog("share").contains(each) && Boolean(each?.getClientRects().length);
  if (isShown(document.activeElement)) return;
  // Not the consent, which a second Enter on "Stop sharing" would give.
  [byId("copy-link"), find("#share-dialog [data-command=close]")].find(isShown)?.focus();
}

function showShare() {
  const file = ownFile();
  const needsConsent = isSettled() && Boolean(file) && !file?.shared;
  const hasLink = isSettled() && !needsConsent;
  byId("share-waiting").textContent = isSettled() ? "" : AWAITING_CHANGE;
  byId("share-consent").hidden = !needsConsent;
  byId("share-open").hidden = !hasLink;
  byId("share-granted").hidden = !hasLink || !file;
  byId("share-link").textContent = hasLink ? publicAddress() : "";
  byId("copy-link").textContent = "Copy link";
  keepFocus();
  if (!hasLink) return;
  // Or later typing would push out the version in this link.
  if (file && revisionOf(tagOf(currentLink())))
    post("upload/hold", { key: file.key, tag: tagOf(currentLink()) }).catch(() => {});
  showExpiry();
  setProps("share-panel", { children: "Waiting for the server to draw the QR code." });
  askForCode();
}

watch(() => dialog("share").open && showShare());

/** @param {string} path */
async function changeSharing(path) {
  const key = ownFile()?.key ?? "";
  byId("share-waiting").textContent = "Waiting for the server…";
  try {
    const { shared } = await (await postOrExplain(path, { key })).json();
    hold(key, { shared });
    clear("file");
    showShare();
  } catch (error) {
    dialog("share").close();
    warn("file", messageOf(error));
  }
}

async function copyLink() {
  getSelection()?.selectAllChildren(byId("share-link"));
  // A classroom server on plain http has no clipboard API.
  const copied = await navigator.clipboard?.writeText(byId("share-link").textContent ?? "").then(
    () => true,
    () => false,
  );
  byId("copy-link").textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
}

Object.assign(commands, {
  share() {
    showShare();
    dialog("share").showModal();
  },
  "share-file": () => changeSharing("upload/share"),
  "unshare-file": () => changeSharing("upload/unshare"),
  "copy-link": copyLink,
});
