package savedmap

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"topolens/workspace"
)

// Merges work on the JSON of a record, so that they include every new field automatically.
type object = map[string]any

// topicLists are the fields that merge as sets, so that two tabs can each add a topic.
var topicLists = []string{"reads", "writes"}

// Merge applies the difference between before and after to current.
// It changes none of its arguments, and returns current itself if nothing changes.
func Merge(before, after, current *workspace.Application) *workspace.Application {
	was := fields(current)
	next := (&merger{overwrites: true}).merge(fields(before), fields(after), was, "")
	if reflect.DeepEqual(next, was) {
		return current
	}
	return recordOf(next)
}

// reconcile is Merge, except that current wins a conflict. It also returns the names of the conflicting fields.
func reconcile(before, after, current *workspace.Application) (merged *workspace.Application, kept []string) {
	var m merger
	merged = recordOf(m.merge(fields(before), fields(after), fields(current), ""))
	if slices.Contains(m.conflicts, "id") {
		merged.IDIsLabel = current.IDIsLabel // IDIsLabel must stay with its id
	}
	return merged, m.conflicts
}

// overwrittenFields names the fields whose value in before is removed or replaced in after.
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

// merger makes a three-way merge. A conflict is a field that after and current have both changed, to different values.
type merger struct {
	// overwrites is true if after wins a conflict.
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

// mergeSets removes from current the items that after has removed, and adds the items that after has added.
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
