package compare

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

// The kinds of change that only two snapshots show.

const newNameOrDrain = "give each store a new name and rebuild it with a reset, and drain each repartition topic before you deploy." +
	rules.ResetCost

var (
	serdeChanged = register(mayNeedReset, &finding.Rule{
		ID:       "serde-changed",
		Severity: Breaking,
		Title:    "A serde changes",
		Reason: "A store or a topic gets a different serde or deserializer, or its serde uses a different library. " +
			"The existing data still has the old format.",
		Many: "keys or values get a different serde.",
		Fix:  "Keep the old serde. If the new serde writes the same bytes, accept this change. Otherwise " + newNameOrDrain,
	})
	serdeRenamed = register(mayNeedReset, &finding.Rule{
		ID:       "serde-renamed",
		Severity: Breaking,
		Title:    "A serde seems to be renamed or moved",
		Reason: "A serde has a different class or method, but the same library, type and outside calls. " +
			"The snapshots cannot show that it writes the same bytes.",
		Many: "serdes seem to be renamed or moved.",
		Fix:  "If you only renamed or moved the code, accept this change. If it writes different bytes, keep the old serde.",
	})
	fieldRenamed = register(mayNeedReset, &finding.Rule{
		ID:       "field-renamed",
		Severity: Breaking,
		Title:    "A stored field is renamed",
		Reason: "A field of a key or a value in a store or a repartition topic is renamed, and the existing data has the old name. " +
			"With an alias for the old name, a renamed field of a value is only a caution.",
		Many: "stored fields are renamed.",
		Fix:  "Keep the old name in the stored data.",
	})
	fieldRemoved = register(mayNeedReset, &finding.Rule{
		ID:       "field-removed",
		Severity: Breaking,
		Title:    "A stored field is removed",
		Reason: "A field, an enum constant or a subtype is removed from the data of a store or a repartition topic. " +
			"In a value of Avro or Protobuf, this is only a caution, because they skip the field.",
		Many: "stored fields are removed.",
		Fix:  "Keep the field. If you no longer need its values and your serde ignores unknown fields, accept this change.",
	})
	schemaIncompatible = register(mayNeedReset, &finding.Rule{
		ID:       "schema-incompatible",
		Severity: Breaking,
		Title:    "A schema cannot read the existing data",
		Reason:   "By the rules of Avro or Protobuf, the new schema of a store or a repartition topic cannot read the existing data.",
		Many:     "schema changes make the existing data unreadable.",
		Fix:      "Change the schema so that it can read the existing data. Otherwise " + newNameOrDrain,
	})
	windowKindChanged = register(needsReset, &finding.Rule{
		ID:       "window-kind-changed",
		Severity: Breaking,
		Title:    "A window changes its kind",
		Reason:   "An aggregation gets a window, loses its window, or gets a different kind of window, and keeps its store.",
		Many:     "windows change their kind.",
		Fix:      "Keep the old window, or " + renameAndReset,
	})
	windowResized = register(needsWipe, &finding.Rule{
		ID:       "window-resized",
		Severity: Breaking,
		Title:    "A window changes its size",
		Reason: "The size or the advance of an aggregation's window changes. A store finds a window only by its key and its start, " +
			"so the old windows are mistaken for new windows.",
		Many: "windows change their size.",
		Fix:  "Keep the old window, or give the store a new name so that it starts empty.",
	})
	partitionerChanged = register(mayNeedReset, &finding.Rule{
		ID:       "partitioner-changed",
		Severity: Breaking,
		Title:    "A partitioner changes",
		Reason: "A topic gets a different partitioner, so a key can go to a different partition. " +
			"This is only a caution if no store of this application is filled from that topic.",
		Many: "sinks get a different partitioner.",
		Fix:  "Keep the old partitioner. If the new partitioner picks the same partitions, accept this change. Otherwise " + renameAndReset,
	})

	serdeCodeChanged = register(mayNeedReset, &finding.Rule{
		ID:       "serde-code-changed",
		Severity: Caution,
		Title:    "The code of a serde changes",
		Reason:   "A serde keeps its name and its library, but its code uses different methods or constants of the JDK or of a library.",
		Many:     "serdes get different code.",
		Fix:      "Check that the new code reads the existing data, and gives each key the same bytes. If it does not, " + newNameOrDrain,
	})
	typeChanged = register(mayNeedReset, &finding.Rule{
		ID:       "type-changed",
		Severity: Caution,
		Title:    "A stored type changes",
		Reason: "A key, a value or a field in a store or a repartition topic gets a different type. " +
			"This is breaking if the types are unrelated, or if a key gets different bytes.",
		Many: "stored types change.",
		Fix:  "Check that the new version reads the existing data. If it does not, " + newNameOrDrain,
	})
	fieldAdded = register(mayNeedReset, &finding.Rule{
		ID:       "field-added",
		Severity: Caution,
		Title:    "A stored field is added",
		Reason: "A field, an enum constant or a subtype is added to the data of a store or a repartition topic. " +
			"A new field of a key is breaking, because the key gets different bytes.",
		Many: "stored fields are added.",
		Fix: "Give the field a default for the existing data. Use a rolling deploy only if the old version ignores unknown fields. " +
			"By default, Jackson 2 does not.",
	})
	windowChanged = register(canRoll, &finding.Rule{
		ID:       "window-changed",
		Severity: Caution,
		Title:    "A setting of a window changes",
		Reason: "A grace period, a session gap or a join window changes, so different records are accepted, merged or joined. " +
			"A window that changes its kind or size is reported here too, if its store gets a new name.",
		Many: "settings of windows change.",
		Fix:  "Check that the different results are intended.",
	})
	resultsChanged = register(canRoll, &finding.Rule{
		ID:       "operator-setting-changed",
		Severity: Caution,
		Title:    "An operator gets a different setting",
		Reason:   "A join's type, an emit strategy, a suppression, a timestamp extractor or an offset reset policy changes.",
		Many:     "settings of operators change.",
		Fix:      "Check that the different results are intended, and tell the teams that read the affected outputs.",
	})
	storeFormatChanged = register(needsWipe, &finding.Rule{
		ID:       "store-format-changed",
		Severity: Caution,
		Title:    "A store changes its format on disk",
		Reason:   "A store gets a different engine or format. Its changelog stays valid, but its local files may not.",
		Many:     "stores change their format on disk.",
		Fix:      "Delete the local state when you deploy, and allow time to restore the store from its changelog.",
	})
	storeSettingChanged = register(canRoll, &finding.Rule{
		ID:       "store-setting-changed",
		Severity: Caution,
		Title:    "A store gets a different setting",
		Reason:   "The caching of a store or a config of its changelog changes.",
		Many:     "settings of stores change.",
		Fix:      "Check that the change is intended.",
	})
	settingChanged = register(canRoll, &finding.Rule{
		ID:       "setting-changed",
		Severity: Caution,
		Title:    "A setting of the application changes",
		Reason: "Kafka's version or a recorded setting changes. A setting that affects neither the state nor the results, " +
			"such as num.stream.threads, is compatible.",
		Many: "settings of the application change.",
		Fix:  "Check that the change is intended.",
	})

	schemaEvolved = register(canRoll, &finding.Rule{
		ID:       "schema-evolved",
		Severity: Compatible,
		Title:    "A schema changes compatibly",
		Reason: "By the rules of Avro or Protobuf, each version can read the other's data. For Avro, this is a caution unless the serde " +
			"is known to use a schema registry. For a key, it is breaking if the key gets different bytes.",
		Many: "schema changes follow the rules of Avro or Protobuf.",
	})
)
