// The page in headless Chromium: node page.mjs WORLDS COMMAND CHROMIUM [TOPIC...]
// With TICKWORK_BROWSER_PATIENCE, each wait lasts only that many seconds, and a failure does not end the run.
import process from 'node:process';
import { browser, stop } from './harness.mjs';

const all = ['orchard', 'fields', 'entities', 'tree', 'past', 'time', 'programs'];
for (const topic of process.argv.length > 5 ? process.argv.slice(5) : all) await import(`./${topic}.mjs`);
await browser.close();
await stop();
