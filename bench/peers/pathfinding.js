// PathFinding.js, timed as `octway bench` times a query. A search spoils its grid, so each query
// needs a clone. That is left out of the times and given as clone_us.
import { readFileSync } from "node:fs";
import process from "node:process";
import PF from "pathfinding";

/** @typedef {{ startX: number, startY: number, goalX: number, goalY: number, length: number }} Scenario */

const PASSES = 3;

const finder = PF.JumpPointFinder({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    // The default, Manhattan, overestimates and so misses shortest paths.
    heuristic: PF.Heuristic.octile,
});

/** @param {string} file */
function readLines(file) {
    return readFileSync(file, "utf8").trim().split(/\s*\n\s*/);
}

/** @param {string} file */
function loadGrid(file) {
    const lines = readLines(file);
    const rows = lines.slice(lines.indexOf("map") + 1);
    return new PF.Grid(rows.map((row) => [...row].map((cell) => (".GS".includes(cell) ? 0 : 1))));
}

/**
 * The SplitMix64 shuffle of ow_scenarios_load, so that the order is the same.
 * @param {Scenario[]} items
 */
function shuffle(items) {
    let state = 1n;
    for (let left = items.length; left > 1; left--) {
        let mixed = (state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n));
        mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
        mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
        const chosen = Number((((mixed ^ (mixed >> 31n)) >> 32n) * BigInt(left)) >> 32n);
        [items[chosen], items[left - 1]] = [items[left - 1], items[chosen]];
    }
    return items;
}

/**
 * @param {string} file
 * @param {number} limit
 */
function loadScenarios(file, limit) {
    const lines = readLines(file).filter((line) => !line.startsWith("version"));
    const count = Math.min(limit || Infinity, lines.length);
    const scenarios = Array.from({ length: count }, (_, i) => {
        const words = lines[Math.floor((i * lines.length) / count)].split(/\s+/);
        const [startX, startY, goalX, goalY, length] = words.slice(-5).map(Number);
        return { startX, startY, goalX, goalY, length };
    });
    return shuffle(scenarios);
}

function cpuUs() {
    const { user, system } = process.cpuUsage();
    return user + system;
}

function heapBytes() {
    globalThis.gc?.();
    return process.memoryUsage().heapUsed;
}

/**
 * @param {PF.Grid} grid
 * @param {Scenario} scenario
 * @param {() => number} clockUs
 */
function ask(grid, { startX, startY, goalX, goalY }, clockUs) {
    const began = clockUs();
    const clone = grid.clone();
    const cloned = clockUs();
    const path = finder.findPath(startX, startY, goalX, goalY, clone);
    return { path, us: clockUs() - cloned, cloneUs: cloned - began };
}

/**
 * @param {PF.Grid} grid
 * @param {Scenario[]} scenarios
 */
function timePass(grid, scenarios) {
    const mean = { us: 0, cloneUs: 0 };
    for (const scenario of scenarios) {
        const { us, cloneUs } = ask(grid, scenario, cpuUs);
        mean.us += us / scenarios.length;
        mean.cloneUs += cloneUs / scenarios.length;
    }
    return mean;
}

/**
 * @param {number[][]} path
 * @param {Scenario} scenario
 */
function isRight(path, { startX, startY, goalX, goalY, length }) {
    let [atX, atY, walked] = [startX, startY, 0];
    for (const [x, y] of path) {
        walked += Math.hypot(x - atX, y - atY);
        [atX, atY] = [x, y];
    }
    return atX === goalX && atY === goalY && Math.abs(walked - length) <= 0.006;
}

const [mapFile, scenarioFile, limit] = process.argv.slice(2);
const scenarios = loadScenarios(scenarioFile, Number(limit));
const bytesBefore = heapBytes();
const grid = loadGrid(mapFile);
const passes = Array.from({ length: PASSES }, () => timePass(grid, scenarios));
// The grid, and the last clone, which the finder keeps.
const bytes = heapBytes() - bytesBefore;

let wrong = 0;
const timesUs = scenarios.map((scenario) => {
    const { path, us } = ask(grid, scenario, () => Number(process.hrtime.bigint()) / 1000);
    wrong += Number(!isRight(path, scenario));
    return us;
});
timesUs.sort((one, other) => one - other);

const report = {
    algorithm: "pathfinding.js",
    scenarios: scenarios.length,
    wrong,
    mean_us: Math.round(Math.min(...passes.map((pass) => pass.us))),
    cold_mean_us: Math.round(passes[0].us),
    p99_us: Math.round(timesUs[Math.floor((timesUs.length * 99) / 100)]),
    clone_us: Math.round(Math.min(...passes.map((pass) => pass.cloneUs))),
    index_seconds: 0,
    index_bytes: bytes,
};
process.stdout.write(`${JSON.stringify(report)}\n`);
process.exitCode = Number(wrong > 0);
