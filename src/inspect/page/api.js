// Requests to the program, and asking again and again without taking much of its time.

let token = new URLSearchParams(location.search).get('token') ?? '';

/** The share of the program's time that one view may take. */
const share = 1 / 25;

/** Milliseconds that the program has spent on each kind of request. @type {Map<string, number>} */
const spent = new Map();

export class Refusal extends Error {
    /** @param {number} status @param {{error: string, run?: string}} reply */
    constructor(status, { error, run = '' }) {
        super(error);
        this.status = status;
        /** With a 401, the id of the run that has answered. */
        this.run = run;
    }
}

/** A body that is JSON already. */
export class Verbatim {
    /** @param {string} text */
    constructor(text) {
        this.text = text;
    }
}

/** Takes the token of a program that has been restarted, for a reload too. @param {string} fresh */
export function useToken(fresh) {
    token = fresh;
    history.replaceState(null, '', `?token=${token}${location.hash}`);
}

/** @typedef {Record<string, string | number>} Parameters */

/**
 * @param {string} method
 * @param {string} path under /api/
 * @param {Parameters} [parameters]
 * @param {unknown} [value] the body
 */
export async function request(method, path, parameters = {}, value = undefined) {
    const query = new URLSearchParams(Object.entries(parameters).map(([k, v]) => [k, String(v)]));
    const response = await fetch(`/api/${path}?${query}`, {
        method,
        headers: { Authorization: `Bearer ${token}` },
        body: value instanceof Verbatim ? value.text : JSON.stringify(value),
    });
    if (!response.ok) throw new Refusal(response.status, await response.json());
    const kind = path.replace(/\/.*/, '/');
    const cost = Number(response.headers.get('Server-Timing')?.split('=')[1] ?? 0);
    spent.set(kind, (spent.get(kind) ?? 0) + cost);
    return response;
}

/**
 * @param {string} path
 * @param {Parameters} [parameters]
 * @returns {Promise<any>}
 */
export async function get(path, parameters) {
    return (await request('GET', path, parameters)).json();
}

/**
 * As `get`, but null if the thing is not there.
 * @param {string} path
 * @param {Parameters} [parameters]
 */
export async function getIfThere(path, parameters) {
    try {
        return await get(path, parameters);
    } catch (error) {
        if (error instanceof Refusal && error.status === 404) return null;
        throw error;
    }
}

/** @type {(() => void)[]} */
const refreshers = [];

/** Brings every view up to date at once, as after a change. */
export function refreshAll() {
    for (const refresh of refreshers) refresh();
}

/**
 * Calls `update` for ever, one call at a time, and less often where that is costly.
 * @param {string} kind the path that it asks for
 * @param {() => number} period in milliseconds
 * @param {() => Promise<void>} update
 * @returns {() => void} has it called again as soon as possible
 */
export function poll(kind, period, update) {
    let timer = 0;
    let busy = false;
    let again = false;
    async function refresh() {
        again = busy;
        if (busy) return;
        busy = true;
        clearTimeout(timer);
        const before = spent.get(kind) ?? 0;
        try {
            await update();
        } catch (error) {
            // The status shows a program that has gone. Anything else is a fault of the page's.
            if (!(error instanceof Refusal) && !String(error).match(/fetch|load failed/i))
                reportError(error);
        }
        busy = false;
        const rest = Math.min(((spent.get(kind) ?? 0) - before) / share, 3000);
        timer = setTimeout(refresh, again ? 0 : Math.max(period(), rest));
    }
    refreshers.push(refresh);
    timer = setTimeout(refresh);
    return refresh;
}
