"use strict";

const fs = require("node:fs");
const path = require("node:path");

function loadablePath() {
  const platform = `${process.platform}-${process.arch}`;
  const libraries = path.join(__dirname, "lib");
  if (!fs.existsSync(path.join(libraries, platform))) {
    throw new Error(
      `sqlite-hmm has no library for ${platform} (it has ${fs.readdirSync(libraries).join(", ")}); ` +
        "build one with make build, and give its path to loadExtension",
    );
  }
  return path.join(libraries, platform, "hmm");
}

function load(db) {
  db.loadExtension(loadablePath());
}

module.exports = { load, loadablePath };
