package savedmap

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"topolens/workspace"
)

// The merges go by the JSON of a record, so that no field that a record gains can be forgotten here.
type object = map[string]any

// topicLists are the fields that merge as sets, so that two tabs can each add a topic.
var topicLists = []string{"reads", "writes"}

// Merge gives current what differs between before and after. It returns current itself if that is nothing new, and changes none of them.
func Merge(before, after, current *workspace.Application) *workspace.Application {
	was := fields(current)
	next := (&merger{overwrites: true}).merge(fields(before), fields(after), was, "")
	if reflect.DeepEqual(next, was) {
		return current
	}
	return recordOf(next)
}

// reconcile is Merge, except that a field stays as it is if current has changed it in another way. It names those fields.
func reconcile(before, after, current *workspace.Application) (merged *workspace.Application, kept []string) {
	var m merger
	merged = recordOf(m.merge(fields(before), fields(after), fields(current), ""))
	if slices.Contains(m.conflicts, "id") {
		merged.IDIsLabel = current.IDIsLabel // it is about the id that stays
	}
	return merged, m.conflicts
}

// overwrittenFields names the fields that had a value before, and that have lost it or have another one after.
func overwrittenFields(before, after *workspace.Application) []string {
	_, names := reconcile(&workspace.Application{}, before, after)
	if len(without(before.Reads, after.Reads)) > 0 {
		names = append(names, "reads")
	}
	if len(without(before.Writes, after.Writes)) > 0 {
		names = append(names, "writes")
	}
	return names
}

// merger makes a three-way merge. A conflict is a field that both after and current have changed, each in its own way.
type merger struct {
	// overwrites says that after wins a conflict.
	overwrites bool
	conflicts  []string
}

func (m *merger) merge(before, after, current object, prefix string) object {
	next := object{}
	maps.Copy(next, current)
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		next[name] = m.mergeField(before[name], after[name], current[name], prefix+name)
	}
	return withoutBlanks(next)
}

func (m *merger) mergeField(before, after, current any, name string) any {
	was, wasObject := before.(object)
	is, isObject := after.(object)
	switch {
	case wasObject || isObject:
		held, _ := current.(object)
		return m.merge(was, is, held, name+".")
	case reflect.DeepEqual(before, current):
		return after
	case reflect.DeepEqual(before, after), reflect.DeepEqual(after, current):
		return current
	case slices.Contains(topicLists, name):
		return mergeSets(before, after, current)
	}
	m.conflicts = append(m.conflicts, name)
	if m.overwrites {
		return after
	}
	return current
}

// mergeSets takes from current the items that after has lost, and adds those that after has gained.
func mergeSets(before, after, current any) any {
	was, _ := before.([]any)
	is, _ := after.([]any)
	held, _ := current.([]any)
	merged := slices.Concat(without(held, without(was, is)), without(without(is, was), held))
	if len(merged) == 0 {
		return nil
	}
	return merged
}

func without[T comparable](items, unwanted []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(unwanted, item) })
}

func areEqual(a, b *workspace.Application) bool { return reflect.DeepEqual(fields(a), fields(b)) }

func fields(app *workspace.Application) (all object) {
	convert(app, &all)
	return withoutBlanks(all)
}

func recordOf(all object) *workspace.Application {
	app := &workspace.Application{}
	convert(all, app)
	return app
}

func withoutBlanks(all object) object {
	maps.DeleteFunc(all, func(_ string, value any) bool {
		inner, isObject := value.(object)
		return value == nil || isObject && len(inner) == 0
	})
	return all
}

func convert(from, into any) {
	data, err := json.Marshal(from)
	if err := cmp.Or(err, json.Unmarshal(data, into)); err != nil {
		panic(err) // a record is plain data
	}
}
