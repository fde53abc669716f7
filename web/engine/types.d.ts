// Written by "make generate" from the Go types in wasm/bridge. Edit those.

/** What each op answers. */
export interface Answers {
  "add": Edited;
  "catch-up": Edited;
  "clear": Edited;
  "compare": Compared;
  "condense": Condensed;
  "configure": Configured;
  "delete": Edited;
  "draw": Drawn;
  "example": Example;
  "export-map": Exported;
  "gather": Gathered;
  "go-back": Edited;
  "inspect": Inspected;
  "inspect-change": Inspected;
  "inspect-map": Inspected;
  "inspect-running": Inspected;
  "keep": Edited;
  "kind": Kinds;
  "list": List;
  "load": Loaded;
  "map": Mapped;
  "open": Opened;
  "open-link": Linked;
  "practise": object;
  "provision": Provisioned;
  "read-recording": RecordingRead;
  "recognise": Recognised;
  "running": Ran;
  "save": Edited;
  "settings-for": Draft;
  "share": Shared;
  "share-both": Shared;
  "sniff": Sniffed;
  "start": Started;
  "tidy": object;
  "undo": Edited;
}

export type Slot = "main" | "old" | "probe" | "saved" | "published" | "recorded";

/** The ops that the smaller core has. */
export type FirstOp = "condense" | "draw" | "inspect" | "kind" | "open-link" | "practise" | "recognise" | "sniff" | "start" | "tidy";

export interface Application {
  id: string;
  idIsLabel?: boolean;
  uid?: string;
  readAs?: string;
  name?: string;
  domain?: string;
  subdomain?: string;
  site?: string;
  description?: string;
  version?: string;
  topologies?: Topology[];
  settings?: Settings;
  provision?: Options;
  reads?: string[];
  writes?: string[];
}

export interface Around {
  name: string;
  upstream: Names;
  downstream: Names;
  assumed: string[];
}

export interface Arrival {
  application: Application;
  origin: Origin;
}

export interface Assumed {
  name: string;
  label: string;
  value: number | null;
  input?: string;
}

export interface Assumption {
  setting: string;
  name: string;
  assumed: string;
}

export interface Basis {
  copyOf?: string;
  copied?: Application[];
  superseded?: string[];
}

export interface Call {
  call: string;
  step: string;
  name: string;
  place: string;
}

export interface Cell {
  text: string;
  basis?: string;
  share?: number;
  unknown?: boolean;
}

export interface Change {
  before?: Application;
  after?: Application;
  at: number;
  basis?: Basis;
}

export interface Choice {
  value: string;
  label: string;
  hasRetention: boolean;
}

export interface Compared {
  diff: Result;
  picture: Picture;
  remarks: Remarks;
}

export interface Condensed {
  choice: number;
}

export interface Configured {
  used: string[];
  only?: Opened;
  missing: string[];
}

export interface Cut {
  version: string;
  message: string;
}

export interface Details {
  key: string;
  kind: string;
  name: string;
  facts: Fact[];
  line: number;
  anchor: string;
  upstream: string[];
  downstream: string[];
  possiblyUpstream: string[];
  possiblyDownstream: string[];
}

export interface Draft {
  applicationId?: string;
  settings?: Settings;
  provision?: Options;
  listing?: string;
  recorded?: string;
  typed?: Record<string, string>;
  record?: Application;
  former?: Application;
}

export interface Drawn {
  report: Report;
  assumptions: Assumption[];
  found: Found[];
  choice: number;
  picture: Picture;
  remarks: Remarks;
  hasFailure: boolean;
  isGlance: boolean;
}

export interface Edited {
  list: List;
  message: string;
  changes: Change[];
  versions: NewVersion[];
  refusals: Refusal[];
  clashes?: string[];
  uid?: string;
  draft?: Draft;
}

export interface Example {
  files: File[];
}

export interface Exported {
  files: File[];
  warning: string;
}

export interface Fact {
  label: string;
  values: Value[];
}

export interface FailedTask {
  task: string;
  path: string[];
}

export interface Failure {
  error: string;
  idChoices?: string[];
  problems?: TextProblem[];
  isGone?: boolean;
}

export interface File {
  name: string;
  text: string;
}

export interface FileUse {
  name: string;
  kinds: string[];
  holds: string;
  leftOut?: string;
}

export interface Filter {
  domain: string;
  subdomain: string;
  site: string;
  version: string;
}

export interface Findable {
  key: string;
  name: string;
  kind: string;
  in: string;
  note: string;
  from: number[];
  to: number[];
  leads?: boolean;
  numbered?: string;
}

export interface Finding {
  rule: string;
  severity: string;
  line: number;
  message: string;
  why?: string;
  fix?: string;
  subjects: string[];
  mentions?: Mention[];
  occurrences: Finding[];
  about?: string;
  ignored?: string;
  files?: string[];
  command?: string;
  oldLine?: number;
  pin?: string;
  ambiguous?: boolean;
  stores?: string[];
  topics?: string[];
}

export interface Folding {
  level?: number;
  opened?: string[];
}

export interface Form {
  application: Application;
  reads: string;
  writes: string;
  texts: string[];
}

export interface Found {
  name: string;
  line: number;
  nodes: number;
  complete: boolean;
}

export interface Gathered {
  isOfMany: boolean;
  isInLog: boolean;
}

export interface Glance {
  whole: number;
  scale: number;
}

export interface Headline {
  label: string;
  text: string;
  basis?: string;
  share?: number;
  unknown?: boolean;
  isBad?: boolean;
}

export interface Ignore {
  rule: string;
  about?: string;
  reason: string;
}

export interface Inside {
  view?: string;
  group?: string;
}

export interface Inspected {
  details?: Details;
  owner?: string;
  isOld?: boolean;
}

export interface InternalTopic {
  name: string;
  kind: string;
  formula: string;
  subject: string;
  partitions: number | null;
  partitionRange: Range | null;
}

export interface Kinds {
  kinds: string[];
  hasTopology: boolean[];
}

export interface LegendEntry {
  label: string;
  svg: string;
}

export interface Line {
  name: string;
  key?: string;
  cells: Cell[];
}

export interface Link {
  main: string;
  old?: string;
  choice?: number;
  applicationId?: string;
  settings?: Settings;
  provision?: Options;
  listing?: string;
  recorded?: string;
  typed?: Record<string, string>;
  record?: Application;
  former?: Application;
  sight?: Sight;
}

export interface Linked {
  link?: Link;
}

export interface List {
  applications: Listed[];
  isOwnCopy: boolean;
  isBehind: boolean;
  publishedError?: string;
}

export interface Listed {
  id: string;
  idIsLabel?: boolean;
  uid?: string;
  readAs?: string;
  name?: string;
  domain?: string;
  subdomain?: string;
  site?: string;
  description?: string;
  version?: string;
  topologies?: Topology[];
  settings?: Settings;
  provision?: Options;
  reads?: string[];
  writes?: string[];
  key: string;
  isClient: boolean;
  isIncomplete?: boolean;
}

export interface Loaded {
  arrivals: Arrival[];
  refusals: Refusal[];
}

export interface Mapped {
  table: TopicTable;
  picture: Picture;
  focus: string;
  focusName: string;
  crowded: boolean;
}

export interface Mention {
  at: number;
  text: string;
  key: string;
}

export interface Missing {
  tells: string;
  command: string;
}

export interface Names {
  applications: string[];
  topics: string[];
  possible: string[];
}

export interface NewVersion {
  change: number;
  verdict?: string;
  isIncomplete?: boolean;
}

export interface Opened {
  form: Form;
  draft: Draft;
  text: string;
  statedText: string;
}

export interface Options {
  principal?: string;
  exactlyOnce?: boolean;
  createsTopics?: boolean;
  deadLetterTopic?: string;
  topicsOf?: Record<string, string>;
  strimziCluster?: string;
  strimziAuthentication?: string;
}

export interface Origin {
  file: string;
  label: string;
  isText: boolean;
  hasNoSites: boolean;
  isGraph?: boolean;
  isPart?: boolean;
  isLog?: boolean;
  startedAt?: string;
}

export interface Picture {
  view: string;
  legend: LegendEntry[];
  note: string;
  outline: string[];
  width: number;
  height: number;
  parts: number;
  start: number[];
  insides: Record<string, Inside>;
  folding: Folding;
  holders: Record<string, string>;
  warning?: string;
}

export interface Plan {
  rolling: boolean;
  wipeLocalState: boolean;
  newGroup: boolean;
  reset: string[];
  mayNeedReset: string[];
  drain: string[];
  created: string[];
  orphaned: string[];
  stillUsed: string[];
  grantAcls: string[];
  revokeAcls: string[];
  unconfirmed: Unconfirmed[];
  roundTrips: number[];
  tasks: string[];
  pins: string[];
  unkept: string[];
  unfit: string[];
  calls: Call[];
}

export interface Problem {
  line: number;
  message: string;
}

export interface Provisioned {
  questions: Question[];
}

export interface Question {
  variable: string;
  ask: string;
  flag: string;
}

export interface Ran {
  headlines: Headline[];
  sections: Section[];
  files: FileUse[];
  missing: Missing[];
  assumed: Assumed[];
  failures: FailedTask[];
  wrong: string;
  description: string;
  incomplete: boolean;
  picture: Picture;
  remarks: Remarks;
}

export interface Range {
  min: number;
  max: number;
}

export interface Recognised {
  likeness: string;
}

export interface RecordingRead {
  damage?: string;
}

export interface Refusal {
  name: string;
  error: string;
}

export interface Remarks {
  settingsError?: string;
  idError?: string;
  applicationId: string;
  protocol: string;
}

export interface Report {
  name: string;
  file?: string;
  line: number;
  applicationId: string;
  complete: boolean;
  problems: Problem[];
  repeats: number[];
  summary: Summary;
  meaning: string;
  internalTopics: InternalTopic[];
  sizing: Sizing;
  findings: Finding[];
  ignored: Finding[];
  unknowns: Unknown[];
}

export interface Request {
  op: string;
  applicationId?: string;
  settings?: Settings;
  provision?: Options;
  listing?: string;
  recorded?: string;
  typed?: Record<string, string>;
  record?: Application;
  former?: Application;
  view: string;
  collapseMerges: boolean;
  hideStateless: boolean;
  direction: string;
  folded: string[];
  upstreamOf: string;
  downstreamOf: string;
  lit: string[][];
  folding: Folding;
  unfold: string;
  window: Size;
  filter: Filter;
  groupBy: string;
  focus: string;
  choice?: number;
  key: string;
  line: number;
  before: string;
  slot: string;
  probeChoice?: number;
  name: string;
  fragment: string;
  sight: Sight;
  width: number;
  height: number;
  format: string;
  theme: string;
  glance?: Glance;
  files: File[];
  configs: File[];
  arrivals: Arrival[];
  apart: boolean;
  uid: string;
  form?: Form;
  changes: Change[];
}

export interface Result {
  verdict: string;
  meaning: string;
  mayBeCut?: Cut;
  changes: Finding[];
  plan: Plan;
  steps: Step[];
  unknown: string;
  stateBytesAtRisk?: number;
}

export interface Retention {
  policy?: string;
  ms?: number;
  compactionLagMs?: number;
}

export interface Row {
  key: string;
  name: string;
  kind: string;
  in: string;
  note: string;
  from: number[];
  to: number[];
}

export interface Rule {
  id: string;
  severity: string;
  title: string;
  reason: string;
  fix: string;
  before: string;
  after: string;
}

export interface Section {
  id: string;
  question: string;
  answer: string;
  findings: Finding[];
  tables: Table[];
}

export interface Settings {
  partitions?: Record<string, number>;
  cluster?: Record<string, number>;
  changelogs?: Record<string, Retention>;
  stores?: Record<string, string>;
  nodes?: Record<string, string>;
  topics?: Record<string, string>;
  reuseSourceTopics?: boolean;
  protocol?: string;
  ignored?: Ignore[];
  instances?: number;
  threads?: number;
}

export interface Shared {
  fragment: string;
}

export interface Sight {
  view?: string;
  direction?: string;
  hideStateless?: boolean;
  collapseMerges?: boolean;
  folded?: string[];
  opened?: string[];
  upstreamOf?: string;
  downstreamOf?: string;
  selected?: string[];
}

export interface Size {
  width: number;
  height: number;
}

export interface SizedInput {
  name: string;
  partitions: number | null;
}

export interface SizedSubTopology {
  id: number;
  formula: string;
  subject: string;
  tasks: number | null;
  taskRange: Range | null;
}

export interface Sizing {
  inputs: SizedInput[];
  maxThreads: number | null;
  idleThreads: number | null;
  formula: string;
  meaning: string;
  subTopologies: SizedSubTopology[];
  taskRange: Range | null;
}

export interface Sniffed {
  recorded: string[];
  hasDescription: boolean;
}

export interface Started {
  rules: Rule[];
  settingChoices: Record<string, Choice[]>;
}

export interface Step {
  text: string;
  items: string[];
}

export interface Summary {
  subTopologies: number;
  globalStores: number;
  nodes: number;
  stores: number;
  roundTrips: number;
  tasks: number | null;
  repartitionTopics: number;
  changelogTopics: number;
  inputs: number;
  outputs: number;
}

export interface Table {
  columns: string[];
  lines: Line[];
  basis: string;
}

export interface TextProblem {
  slot: string;
  line: number;
  message: string;
}

export interface TopicRow {
  name: string;
  site: string;
  writers: string[];
  readers: string[];
  patternReaders: string[];
  owner: string;
  kind: string;
  nameIsAssumed: boolean;
  subject: string;
}

export interface TopicTable {
  topics: TopicRow[];
  findings: Finding[];
  around?: Around[];
}

export interface Topology {
  text: string;
  incomplete?: boolean;
}

export interface Unconfirmed {
  reason: string;
  topics: string[];
  acls: string[];
}

export interface Unknown {
  about: string;
  note: string;
}

export interface Value {
  text: string;
  key?: string;
}
