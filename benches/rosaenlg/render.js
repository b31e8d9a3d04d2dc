// Prints a listing by RosaeNLG for each row of a cars sheet: node render.js ROWS.csv
// The last line has the processor seconds for one text in the fastest batch, without reading and printing.
// NODE_PATH is the node_modules folder of an installation of package.json.
const fs = require("node:fs");
const path = require("node:path");
const { parse } = require("csv-parse/sync");
const { compileFile, NlgLib } = require("rosaenlg");

const language = "en_US"; // RosaeNLG's only English.
const template = compileFile(path.join(__dirname, "cars.pug"), { language, compileDebug: false });
const cars = parse(fs.readFileSync(process.argv[2]), { columns: true }).map((row) => ({
  ...row,
  year: Number(row.year),
  mileage: Number(row.mileage),
  price: Number(row.price),
  owners: Number(row.owners),
  mot_until: row.mot_until && new Date(`${row.mot_until}T00:00`),
  extras: row.extras ? row.extras.slice(1, -1).split(", ") : [],
}));

const BATCH = 1000;
let best = Infinity;
for (let first = 0; first < cars.length; first += BATCH) {
  const start = process.cpuUsage();
  // An NlgLib holds the state of one text.
  const texts = cars
    .slice(first, first + BATCH)
    .map((car, seed) => template({ car, util: new NlgLib({ language, forceRandomSeed: seed }) }));
  const { user, system } = process.cpuUsage(start);
  if (texts.length === BATCH) best = Math.min(best, (user + system) / 1e6 / BATCH);
  console.log(texts.join("\n"));
}
console.log(best);
