// The Share and Export dialogs.

import { byId, commands, download, on, postOrExplain } from "./dom.js";
import { current } from "./page.js";
import { Plot, plots } from "./plots/plot.js";
import { addressWith, credentials, keys, peek } from "./session.js";
import { warn } from "./status.js";

const usesOwnFile = () => Boolean(current?.file) && !credentials().shared;
const sharedAddress = () => (usesOwnFile() ? addressWith(keys.shared ?? "") : addressWith());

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

/** The plots on screen, then those of the Grid and Check steps that differ from them. */
async function reportPlots() {
  const others = [[["step", "grid"]], [["step", "check"], ["tab", ""]]];
  const chosen = current.coarse ? [] : [...plots.values()];
  for (const edits of current.coarse ? [[], ...others] : others) {
    for (const figure of Object.values((await peek(edits)).areas).flatMap((area) => area.plots)) {
      const repeats = ({ figure: { id, alt } }) => id === figure.id && (id === "scatter" || alt === figure.alt);
      if (!chosen.some(repeats)) chosen.push(Plot.offPage(figure));
    }
  }
  return Promise.all(chosen.map(async (plot) => ({ alt: plot.figure.alt, svg: await plot.image("svg") })));
}

on("click", "[data-export]", async ({ dataset: { export: kind } }) => {
  const note = byId("export-note");
  note.textContent = "Preparing…";
  try {
    const extras = kind === "report" ? { address: sharedAddress(), plots: await reportPlots() } : {};
    const response = await postOrExplain(`export/${kind}`, { ...credentials(), ...extras });
    const name = response.headers.get("Content-Disposition").split("filename=")[1];
    download(await response.blob(), name);
    note.textContent = `Saved ${name}.`;
  } catch (error) {
    note.textContent = error.message ?? "That could not be exported.";
  }
});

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
