"use strict";

const path = require("node:path");

function loadablePath() {
  return path.join(__dirname, "hmm");
}

function load(db) {
  db.loadExtension(loadablePath());
}

module.exports = { load, loadablePath };
