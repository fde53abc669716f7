package config

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"topolens/internal/util/lfs"
	"topolens/internal/util/words"
)

var errConflict = errors.New("a merge conflict is not resolved")

// decode parses the text into the value into, and rejects unknown keys. It returns the top mapping.
func decode(text string, into any) (*yaml.Node, error) {
	const mostBytes = 8 << 20
	if len(text) > mostBytes {
		return nil, errors.New("the file is larger than 8 MB, which is the most that Topolens reads of a YAML file")
	}
	if err := lfs.Refuse(text); err != nil {
		return nil, err
	}
	if at := strings.Index("\n"+text, "\n<<<<<<< "); at >= 0 {
		return nil, fmt.Errorf("line %d: %w", 1+strings.Count(text[:at], "\n"), errConflict)
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF) || err == nil && document.Content[0].Tag == "!!null":
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	case err != nil:
		return nil, inPlainWords(err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, fmt.Errorf("line %d: Topolens reads only the first YAML document in a file; remove the ---", max(1, second.Line))
	}
	root := document.Content[0]
	if version := valueOf(root, "version"); version != nil && version.Value != strconv.Itoa(formatVersion) {
		const other = "line %d: this release of Topolens reads version %d of the file, not version %s; a newer release may read it"
		return nil, fmt.Errorf(other, version.Line, formatVersion, words.Quote(version.Value))
	}
	// Decode first, because it rejects anchors that contain themselves or expand without limit.
	wrongType := root.Decode(into)
	if _, isType := errors.AsType[*yaml.TypeError](wrongType); wrongType != nil && !isType {
		return nil, inPlainWords(wrongType)
	}
	var c checker
	c.keys(root, reflect.TypeOf(into))
	if c.faults == nil && wrongType != nil {
		return nil, inPlainWords(wrongType)
	}
	return root, errors.Join(c.faults...)
}

var goType = regexp.MustCompile("cannot unmarshal !!\\w+ (`.*` )?into (\\S+)")

// inPlainWords rewrites the library's message without Go's type names.
func inPlainWords(err error) error {
	message := strings.NewReplacer(
		"yaml: unmarshal errors:\n  ", "",
		"\n  ", "\n",
		"yaml: ", "",
		"did not find expected alphabetic or numeric character", "in YAML, * starts an alias and & starts an anchor; "+
			"to use either in a name, put the name in quotes",
	).Replace(err.Error())
	return errors.New(goType.ReplaceAllStringFunc(message, func(found string) string {
		wanted := goType.FindStringSubmatch(found)[2]
		switch {
		case wanted == "int":
			return "expected a whole number"
		case wanted == "bool":
			return "expected true or false"
		case wanted == "string":
			return "expected a single value"
		case strings.HasPrefix(wanted, "[]"):
			return "expected a list, with a hyphen before each item"
		}
		return "expected lines of the form “key: value”"
	}))
}

func resolved(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// pairsOf returns the key-value pairs of a mapping. The mapping's own pairs come before the pairs that it merges in.
func pairsOf(node *yaml.Node) (pairs [][]*yaml.Node) {
	node = resolved(node)
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}
	var merged [][]*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag != "!!merge" {
			pairs = append(pairs, pair)
			continue
		}
		for _, other := range append(itemsOf(pair[1]), pair[1]) {
			if resolved(other) != node {
				merged = append(merged, pairsOf(other)...)
			}
		}
	}
	return append(pairs, merged...)
}

// valueOf returns the key's value, or nil if the mapping does not have the key.
func valueOf(node *yaml.Node, key string) *yaml.Node {
	for _, pair := range pairsOf(node) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

func itemsOf(node *yaml.Node) []*yaml.Node {
	node = resolved(node)
	if node == nil || node.Kind != yaml.SequenceNode {
		return nil
	}
	return slices.Clip(node.Content)
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return strings.TrimPrefix(key, "-")
}

func keysOf(t reflect.Type) (keys []string) {
	for _, field := range reflect.VisibleFields(t) {
		keys = append(keys, keyOf(field))
	}
	return words.WithoutBlanks(keys)
}

// keys reports each key that the type does not have. The library's own error would name a Go type.
func (c *checker) keys(node *yaml.Node, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		c.keys(node, t.Elem())
	case reflect.Slice:
		for _, item := range itemsOf(node) {
			c.keys(item, t.Elem())
		}
	case reflect.Struct:
		fields := reflect.VisibleFields(t)
		for _, pair := range pairsOf(node) {
			hasKey := func(field reflect.StructField) bool { return keyOf(field) == pair[0].Value && keyOf(field) != "" }
			if at := slices.IndexFunc(fields, hasKey); at >= 0 {
				c.keys(pair[1], fields[at].Type)
			} else {
				c.fail(pair[0], "unknown key %s; %s", words.Quote(pair[0].Value), hint(pair[0].Value, t))
			}
		}
	}
}

// isTypoOf allows one extra, missing or wrong letter, or two neighbouring letters that are swapped.
func isTypoOf(typed, known string) bool {
	for typed != "" && known != "" && typed[0] == known[0] {
		typed, known = typed[1:], known[1:]
	}
	for typed != "" && known != "" && typed[len(typed)-1] == known[len(known)-1] {
		typed, known = typed[:len(typed)-1], known[:len(known)-1]
	}
	return len(typed) <= 1 && len(known) <= 1 || len(typed) == 2 && known == typed[1:]+typed[:1]
}

func hint(key string, t reflect.Type) string {
	bare := strings.NewReplacer("-", "", "_", "", ".", "").Replace
	keys := keysOf(t)
	if t == reflect.TypeFor[File]() && slices.Contains(keysOf(reflect.TypeFor[Settings]()), key) {
		return "move it under defaults, or under an application"
	}
	for _, known := range keys {
		if typed := bare(strings.ToLower(key)); isTypoOf(typed, bare(known)) {
			return "write " + known
		}
	}
	return "the keys allowed here are " + strings.Join(keys, ", ")
}
