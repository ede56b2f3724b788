/** Lets a test in the browser press real keys, which a dispatched event cannot imitate. */
export const inputPlugin = {
  name: 'real-input',
  async executeCommand({ command, payload, session }) {
    const { keyboard } = session.browser.getPage(session.id);
    if (command === 'type') await keyboard.type(payload);
    else if (command === 'press') {
      const keys = payload.split('+');
      for (const key of keys) await keyboard.down(key);
      for (const key of keys.reverse()) await keyboard.up(key);
    } else return undefined;
    return true;
  },
};
