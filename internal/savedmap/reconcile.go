package savedmap

import (
	"maps"
	"reflect"
	"slices"

	"topolens/internal/util/words"
	"topolens/workspace"
)

// Outcome is what came of changes to a catalogue that may have been edited since they were made.
type Outcome struct {
	Changes []workspace.Change
	// Clashes have a sentence for each application where the two disagreed.
	Clashes []string
}

func (o *Outcome) clash(app *workspace.Application, sentence string) {
	o.Clashes = append(o.Clashes, words.Quote(app.Title())+" "+sentence)
}

// reconcile is merge, except that a field stays as it is if current has changed it in another way. Those are named.
func reconcile(before, after, current *workspace.Application) (merged *workspace.Application, kept []string) {
	next, kept := reconcileFields(fields(before), fields(after), fields(current), "")
	merged = &workspace.Application{}
	if convert(next, merged); slices.Contains(kept, "id") {
		merged.IDIsLabel = current.IDIsLabel // it is about the id that stays
	}
	return merged, kept
}

func reconcileFields(before, after, current object, prefix string) (next object, kept []string) {
	next = object{}
	maps.Copy(next, current)
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, wasObject := before[name].(object)
		is, isObject := after[name].(object)
		switch {
		case wasObject || isObject:
			held, _ := current[name].(object)
			inner, keptInside := reconcileFields(was, is, held, prefix+name+".")
			next[name], kept = inner, append(kept, keptInside...)
		case reflect.DeepEqual(before[name], current[name]):
			next[name] = after[name]
		case !reflect.DeepEqual(before[name], after[name]) && !reflect.DeepEqual(after[name], current[name]):
			kept = append(kept, prefix+name)
		}
	}
	return withoutBlanks(next), kept
}

func areEqual(a, b *workspace.Application) bool { return reflect.DeepEqual(fields(a), fields(b)) }

func byUID(apps []*workspace.Application) map[string]*workspace.Application {
	all := make(map[string]*workspace.Application, len(apps))
	for _, app := range apps {
		all[app.UID] = app
	}
	return all
}
