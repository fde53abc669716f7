// The JSON that passes between the page and the core. internal/bridge/bridge.go is the other side.

/** @typedef {"detail" | "overview" | "topics"} View */

/** @typedef {Record<string, string>} Texts By slot: "main", "old" for a comparison, "workspace" for the map, and "probe" for one that is only asked about. */

/**
 * @typedef {object} Request
 * @property {"draw" | "inspect" | "provision" | "compare" | "kind" | "recognise" | "share" | "keep" | "load" | "map" | "inspect-map" | "export-map"} op
 * @property {string} [applicationId]
 * @property {number} [choice] Which description; without it, the first whole one.
 * @property {View} [view]
 * @property {boolean} [collapseMerges]
 * @property {boolean} [hideStateless]
 * @property {string} [direction]
 * @property {string[]} [folded]
 * @property {string} [upstreamOf]
 * @property {string} [downstreamOf]
 * @property {boolean} [both]
 * @property {string} [slot] Whose text to recognise, as that in "probe" or not.
 * @property {number} [probeChoice]
 * @property {string} [focus]
 * @property {string} [groupBy]
 * @property {Filter} [filter]
 * @property {{name: string, text: string}[]} [files]
 * @property {number} [width]
 * @property {number} [height]
 * @property {string} [key]
 * @property {number} [line]
 * @property {string} [before]
 * @property {string} [format]
 * @property {"light" | "dark"} [theme]
 * @property {Settings} [settings]
 * @property {string} [cluster]
 * @property {ProvisionOptions} [provision]
 */

/** @typedef {Record<string, string | boolean>} ProvisionOptions By the names of the fields in the Provision form. */

/**
 * @typedef {object} Settings
 * @property {Record<string, number>} [partitions]
 * @property {Record<string, number>} [cluster]
 * @property {Record<string, string>} [stores]
 * @property {Record<string, string>} [nodes]
 * @property {Record<string, string>} [topics]
 * @property {boolean} [reuseSourceTopics]
 * @property {string} [protocol] "classic", "streams", or blank while unknown.
 * @property {number} [instances]
 * @property {number} [threads]
 */

/** @typedef {{setting: "stores" | "nodes" | "topics" | "partitions" | "reuseSourceTopics", name: string, assumed: string}} Assumption */

/**
 * What the core says once, when it starts.
 * @typedef {object} Catalogue
 * @property {{id: string, before: string, after: string}[]} rules
 * @property {Record<string, {value: string, label: string, hasRetention: boolean}[]>} settingChoices
 */

/**
 * An answer holds the fields that its request asks for.
 * @typedef {object} Answer
 * @property {string} [error]
 * @property {string[]} [idChoices] Application ids, each of which would settle the error.
 * @property {Choice[]} choices
 * @property {number} choice
 * @property {Report} report
 * @property {{view: View, note: string, width: number, height: number, parts: number, start: number[], outline: string[], legend: {label: string, svg: string}[]}} picture
 * @property {Details} [details]
 * @property {Diff} diff
 * @property {Assumption[]} assumptions
 * @property {string} [settingsError]
 * @property {string} [idError]
 * @property {{applicationId: string, protocol: string}} [used] Stated by the user or by the text; blank while unknown.
 * @property {"same" | "other" | "unclear"} [likeness]
 * @property {{variable: string, ask: string}[]} [questions]
 * @property {Shared} shared
 * @property {Loaded[]} loaded
 * @property {TopicTable} table
 * @property {string} [focus]
 * @property {boolean} [crowded]
 * @property {{name: string, text: string}[]} files
 * @property {string} [warning]
 * @property {string} body A picture or an export.
 */

/** @typedef {{name: string, line: number, nodes: number, complete: boolean}} Choice */

/**
 * @typedef {object} Report
 * @property {string} name
 * @property {string} applicationId
 * @property {boolean} complete
 * @property {{line: number, message: string}[]} problems
 * @property {number[]} repeats
 * @property {Record<string, number | null>} summary
 * @property {string} meaning
 * @property {{name: string, kind: string, partitions: number | null, partitionRange: Range | null, subject: string}[]} internalTopics
 * @property {Sizing} sizing
 * @property {Finding[]} findings
 * @property {{about: string, note: string}[]} unknowns
 */

/** @typedef {{min: number, max: number}} Range A count that Kafka picks by chance. */

/**
 * @typedef {object} Sizing
 * @property {{name: string, partitions: number | null}[]} inputs
 * @property {{id: number, tasks: number | null, taskRange: Range | null, formula: string, subject: string}[]} subTopologies
 * @property {Range | null} taskRange
 * @property {string} meaning
 */

/** @typedef {{line: number, message: string, why?: string, fix?: string, subjects: string[]}} Occurrence */
/** @typedef {Occurrence & {rule: string, severity: "error" | "warning" | "info", occurrences: Occurrence[]}} Finding */

/**
 * @typedef {object} Details
 * @property {string} key
 * @property {string} kind
 * @property {string} name
 * @property {{label: string, values: {text: string, key?: string}[]}[]} facts
 * @property {number} line
 * @property {string} anchor
 * @property {string[]} upstream
 * @property {string[]} downstream
 */

/**
 * @typedef {object} Diff
 * @property {"breaking" | "caution" | "compatible"} verdict
 * @property {string} meaning
 * @property {Change[]} changes
 * @property {{text: string, items: string[]}[]} steps
 * @property {string} unknown
 */

/**
 * @typedef {object} Change
 * @property {string} kind
 * @property {Diff["verdict"]} severity
 * @property {string} message
 * @property {string} fix
 * @property {string} [pin]
 * @property {number} line
 * @property {number} oldLine
 * @property {string[]} subjects
 * @property {Change[]} items Those that it stands for, if it is a group.
 */

/** @typedef {{main: string, old?: string, applicationId?: string, settings?: Settings}} Shared What a link holds. */
/** @typedef {{key: string, name: string, kind: string, in: string, note: string, from: number[], to: number[]}} Row */

/** @typedef {{text: string, incomplete?: boolean}} Topology */

/**
 * As in a workspace file.
 * @typedef {object} Application
 * @property {string} id
 * @property {boolean} [idIsLabel] The id is only a file's name.
 * @property {string} [name]
 * @property {string} [domain]
 * @property {string} [subdomain]
 * @property {string} [site]
 * @property {string} [description]
 * @property {string} [version]
 * @property {Topology[]} [topologies]
 * @property {Settings} [settings]
 * @property {string[]} [reads]
 * @property {string[]} [writes]
 */

/** @typedef {{kind?: string, applications: Application[], error?: string}} Loaded */
/** @typedef {{domain?: string, subdomain?: string, site?: string, version?: string}} Filter */
/** @typedef {{topics: TopicRow[], findings: MapFinding[]}} TopicTable */
/** @typedef {{rule: string, severity: string, message: string, fix: string, subjects: string[]}} MapFinding */

/**
 * @typedef {object} TopicRow
 * @property {string} name
 * @property {string} site
 * @property {string[]} writers
 * @property {string[]} readers
 * @property {string[]} patternReaders
 * @property {string} owner
 * @property {boolean} nameIsAssumed
 * @property {string} kind
 * @property {string} subject
 */

export {};
