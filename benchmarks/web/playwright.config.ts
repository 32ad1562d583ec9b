export { default } from "../../tests/web/playwright.config";
