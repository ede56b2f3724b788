/** Each is a whole style sheet, which the gallery both applies and shows. */
export const THEMES: Record<string, string> = {
  Default: '/* No rules: the tags follow the color-scheme of the page. */',
  Coffee: `.live {
  --mcp-accent: light-dark(#8a4b16, #e9b37e);
  --mcp-background: light-dark(#fffdfa, #211d1a);
  --mcp-surface: light-dark(#f7f1e9, #2a2420);
  --mcp-border: light-dark(#e2d8cb, #443b33);
  --mcp-radius: 7px;
}`,
  Roomy: `.live {
  --mcp-accent: light-dark(#6d28d9, #c4b5fd);
  --mcp-font: Georgia, serif;
  --mcp-font-size: 16px;
  --mcp-radius: 12px;
}
.live ::part(button) { font-weight: 600; }
.live ::part(toolbar) { background: none; }`,
};
