import { autoRefresh } from "./refresh.js";

autoRefresh();
