// Run from the root of the repository, as .ci/browser does.
import js from "@eslint/js";

const readonly = (names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" } },
  {
    files: ["src/render/assets/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      // The scripts share one scope, and tsc checks every name in it.
      "no-undef": "off",
      // Titles and paths must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["tests/browser/*.js"],
    languageOptions: { globals: readonly(["process", "document", "navigator", "innerWidth", "innerHeight", "history"]) },
  },
];
