// Runs in every page before its own scripts. Playwright's waits back off to 500 ms, which is too coarse for a clock.
window.bench = {
  /** Every element, shadow trees included. */
  elements(root = document, found = []) {
    for (const element of root.querySelectorAll('*')) {
      found.push(element);
      if (element.shadowRoot) this.elements(element.shadowRoot, found);
    }
    return found;
  },

  /** Waits for a visible element that holds `text`. */
  async find(selector, text) {
    const fits = (element) =>
      element.matches(selector) && element.textContent.includes(text) && element.checkVisibility();
    for (const deadline = performance.now() + 90_000; performance.now() < deadline;) {
      const found = this.elements().find(fits);
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    throw new Error(`No ${selector} with "${text}" was shown.`);
  },

  /** The time since navigation at which such an element has been through a frame. */
  async shownAt(selector, text) {
    await this.find(selector, text);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now();
  },

  /** Returns a function that gives the longest task from now on. Browsers report none under 50 ms, which gives 0. */
  watchTasks() {
    const tasks = [];
    const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
    observer.observe({ type: 'longtask' });
    return () => Math.max(0, ...[...tasks, ...observer.takeRecords()].map(({ duration }) => duration));
  },
};
