import typescript from "typescript-eslint";

export default [
  { ignores: ["eslint.config.js", "test-results", "playwright-report"] },
  ...typescript.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
];
