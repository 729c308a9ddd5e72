// Repeats a beacon draw in the reader's browser.
export {};

/** @typedef {{label: string, fens: string[], beacon: ?string, pool_sha256: ?string}} Draw */
/** @typedef {{kind: "good" | "doubtful" | "bad", text: string}} Finding */

const MOST_NAMED = 5;
/** @type {{draws: Draw[], pool: ?string}} */
const { draws, pool: ownPool } = JSON.parse(document.getElementById("data")?.textContent ?? "");
const poolField = /** @type {HTMLInputElement} */ (document.getElementById("pool"));

/** A field for each beacon, so that a player can try the one that was announced. */
const beaconFields = new Map();
for (const { label, beacon } of draws) {
  if (beacon === null || beaconFields.has(beacon)) continue;
  const field = Object.assign(document.createElement("input"), { value: beacon, autocomplete: "off" });
  const row = document.createElement("label");
  row.append(`Beacon of ${label} `, field);
  document.getElementById("beacons")?.append(row);
  // A field drops line breaks, so what it shows stands for the beacon until it is edited.
  const shown = field.value;
  beaconFields.set(beacon, () => (field.value === shown ? beacon : field.value));
}

/** @param {string} text */
async function sha256(text) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string[]} pool
 * @param {string} beacon
 */
async function orderBy(pool, beacon) {
  const hashed = [];
  for (const fen of pool) hashed.push(`${await sha256(`${beacon} ${fen}`)}${fen}`);
  return hashed.sort().map((line) => line.slice(64));
}

/**
 * @param {Draw} draw
 * @param {string[]} order
 * @param {Set<string>} taken The starts of earlier rounds.
 * @returns {Finding}
 */
function judge({ label, fens }, order, taken) {
  const place = order.findIndex((fen) => fens.includes(fen));
  if (place < 0) return { kind: "bad", text: `${label}: its start is not in the pool.` };
  const passed = order.slice(0, place).filter((fen) => !taken.has(fen));
  if (passed.length === 0) return { kind: "good", text: `${label} is confirmed: its start is the first in the beacon's order that was not played before.` };
  const named = `${passed.slice(0, MOST_NAMED).join("; ")}${passed.length > MOST_NAMED ? ` and ${passed.length - MOST_NAMED} more` : ""}`;
  return { kind: "doubtful", text: `${label} is not confirmed: its start is number ${place + 1} in the beacon's order. That is right only if these were played before or excluded in advance: ${named}` };
}

/** @returns {Promise<Finding[]>} */
async function check() {
  const file = poolField.files?.[0];
  const text = file ? await file.text() : ownPool;
  if (text === null) return [{ kind: "doubtful", text: "Choose the file of the pool that was published." }];
  if (!crypto.subtle) return [{ kind: "doubtful", text: "Browsers compute no SHA-256 for a page from an http address. Save this page, and open the file." }];
  // Mail and editors change line ends.
  const pool = text.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean);
  const hash = await sha256(pool.map((fen) => `${fen}\n`).join(""));
  const source = `${file ? "Your pool" : "The pool in this page"} has ${pool.length} starts, and the SHA-256 ${hash}.`;
  /** @type {Finding[]} */
  const findings = [];
  const [orders, taken] = [new Map(), new Set()];
  for (const draw of draws) {
    if (draw.beacon !== null && draw.pool_sha256 !== hash) {
      findings.push({ kind: "bad", text: `${draw.label} was not drawn from that pool.` });
    } else if (draw.beacon !== null) {
      if (!orders.has(draw.beacon)) orders.set(draw.beacon, await orderBy(pool, beaconFields.get(draw.beacon)()));
      findings.push(judge(draw, orders.get(draw.beacon), taken));
    }
    draw.fens.forEach((fen) => taken.add(fen));
  }
  return [{ kind: draws.some((draw) => draw.pool_sha256 === hash) ? "good" : "bad", text: source }, ...findings];
}

/** @param {Finding[]} findings */
function show(findings) {
  const items = findings.map(({ kind, text }) => Object.assign(document.createElement("li"), { className: kind, textContent: text }));
  document.getElementById("findings")?.replaceChildren(...items);
}

document.getElementById("check")?.addEventListener("click", async () => {
  show([{ kind: "doubtful", text: "Checking…" }]);
  show(await check().catch((error) => [{ kind: "bad", text: `The check failed: ${error}` }]));
});
// A finding must not stand beside a beacon or a pool that it is not about.
document.getElementById("draw")?.addEventListener("input", () => show([]));
