// Starts the views, and looks after the tabs.
import './connection.js';
import { find } from './dom.js';
import './frame.js';
import './keys.js';
import './memory.js';
import './parts.js';
import './past.js';
import './systems.js';
import { navigate, onNavigate, view } from './view.js';

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('[role=tab]')]);

/** @param {Element} tab */
const panelOf = (tab) => tab.getAttribute('aria-controls') ?? '';

tabs.forEach((tab, index) => {
    tab.onclick = () => navigate({ tab: panelOf(tab) });
    tab.onkeydown = ({ key }) => {
        const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
        const next = way ? tabs.at((index + way) % tabs.length) : null;
        next?.focus();
        next?.click();
    };
});

onNavigate(() => {
    const chosen = tabs.find((tab) => panelOf(tab) === view.tab) ?? tabs[0];
    for (const tab of tabs) {
        tab.ariaSelected = String(tab === chosen);
        tab.tabIndex = tab === chosen ? 0 : -1;
        find(panelOf(tab)).hidden = tab !== chosen;
    }
});
