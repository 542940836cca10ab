import { render } from "preact";
import { App } from "./app";
import { ignoreRepeatedPresses } from "./ui/presses";
import "./styles/index.css";

ignoreRepeatedPresses();
const root = document.getElementById("app");
if (root) render(<App />, root);
