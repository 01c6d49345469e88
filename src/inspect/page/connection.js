// Whether the program answers, and finding it again after a restart.
import { Refusal, get, poll, refreshAll, useToken } from './api.js';
import { findSelectedAgain } from './details.js';
import { notify, state, whileRunning } from './state.js';
import { orders, showStatus, showTime } from './transport.js';

/** Milliseconds with no answer, after which the program no longer counts as running. */
const patience = 1000;

/** The tokens of the runs to come, by their ids; see keys.h. @type {Map<string, string>} */
let restarts = new Map();

/** Whether this run has given those. Until it has, the last run's are kept, as it may end first. */
let renewed = false;

/** @param {unknown} error */
async function explain(error) {
    state.time = null;
    const token = error instanceof Refusal && error.status === 401 && restarts.get(error.run);
    if (token) {
        useToken(token);
        restarts.delete(error.run);
        renewed = false;
        await findSelectedAgain();
        notify('The program has been restarted.', 'news');
        return refreshAll();
    }
    const status = error instanceof Refusal ? error.status : 0;
    const advice = restarts.size ? 'The page goes on when the program starts again.' : 'With a fixed port, the page would outlast a restart.';
    showStatus('gone', { 401: 'Restarted: open the new URL', 503: 'Not stepping' }[status] ?? 'Disconnected', status === 503 ? '' : advice);
}

poll('time', () => Math.min(whileRunning(100)(), 250), async () => {
    const asked = orders;
    const silence = setTimeout(() => showStatus('gone', 'Not responding', 'It may be at a breakpoint, or in a long step.'), patience);
    try {
        if (!renewed) restarts = new Map(Object.entries(await get('restarts')));
        renewed = true;
        const time = await get('time');
        if (asked === orders) showTime(time);
    } catch (error) {
        await explain(error);
    } finally {
        clearTimeout(silence);
    }
});
