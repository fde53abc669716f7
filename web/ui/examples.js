import aggregation from "../examples/aggregation.txt";
import shopOld from "../examples/captured/old.txt";
import shopSources from "../examples/captured/shop.sources";
import shop from "../examples/captured/shop.txt";
import foreignKeyJoin from "../examples/foreign-key-join.txt";
import globalTable from "../examples/global-table.txt";
import needlessMap from "../examples/needless-map.txt";
import paymentsReconciler from "../examples/payments-reconciler.txt";
import statelessFilter from "../examples/stateless-filter.txt";
import shiftNew from "../examples/upgrades/name-shifts.new.txt";
import shiftOld from "../examples/upgrades/name-shifts.old.txt";
import namedNew from "../examples/upgrades/named-store.new.txt";
import namedOld from "../examples/upgrades/named-store.old.txt";
import pipelineNew from "../examples/upgrades/pipeline-first.new.txt";
import pipelineOld from "../examples/upgrades/pipeline-first.old.txt";
import { byId } from "./dom.js";

/** The keys are the values of the buttons in index.html. @type {Record<string, {main: string, old?: string}>} */
export const EXAMPLES = {
  paymentsReconciler: { main: paymentsReconciler },
  needlessMap: { main: needlessMap },
  foreignKeyJoin: { main: foreignKeyJoin },
  aggregation: { main: aggregation },
  globalTable: { main: globalTable },
  statelessFilter: { main: statelessFilter },
  captured: { main: shop + shopSources },
  hiddenChanges: { old: shopOld, main: shop + shopSources },
  shift: { old: shiftOld, main: shiftNew },
  named: { old: namedOld, main: namedNew },
  pipeline: { old: pipelineOld, main: pipelineNew },
};

/** @param {string} id @param {string} domain @param {string} text */
const streams = (id, domain, text) => ({ id, domain, topologies: [{ text }] });
const applications = [
  streams("orders", "sales", foreignKeyJoin),
  streams("orders-count", "sales", needlessMap),
  streams("currency", "finance", globalTable),
  streams("reconciler", "finance", paymentsReconciler),
  { id: "web-shop", domain: "sales", writes: ["orders", "customers"] },
  { id: "billing", domain: "finance", reads: ["orders.enriched"], writes: ["payments"] },
  { id: "ledger", domain: "finance", reads: ["payments.eur"], writes: ["repayments"] },
  { id: "warehouse", domain: "data", reads: ["orders-per-customer", "payments.reconciled"] },
];
export const COMPANY = JSON.stringify({ format: "topolens-workspace", version: 1, applications });

/** @param {string} id The id of a list of examples. @param {(name: string) => unknown} open */
export function onExample(id, open) {
  for (const button of byId(id).querySelectorAll("button")) button.onclick = () => open(button.value);
}
