package plugin

import (
	"fmt"
	"slices"

	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"providergen.invalid/terraform/internal/value"
)

// wanted converts the new inputs, with the state's own value at each path that is to be ignored.
func (r resource) wanted(inputs any, prior stored, oldInputs any, ignored []string) (any, error) {
	inputs = revealed(inputs)
	for _, text := range ignored {
		path, err := pulumi.ParsePropertyPath(text)
		if err != nil {
			return nil, fmt.Errorf("ignoreChanges has %q, which is not a property path: %w", text, err)
		}
		inputs = restored(inputs, r.root.inputs(prior.state, revealed(oldInputs)), path)
	}
	config, _ := r.root.config(inputs)
	return config, nil
}

// restored returns v with what old has at the path. A path through a value that either lacks changes nothing.
func restored(v, old any, path []any) any {
	if len(path) == 0 {
		return old
	}
	isAny := path[0] == "*"
	if value.Members(v) != nil && value.Members(old) != nil {
		for _, key := range slices.Concat(value.Keys(v), value.Keys(old)) {
			if isAny || path[0] == key {
				v = value.With(v, []string{key}, restored(value.At(v, key), value.At(old, key), path[1:]))
			}
		}
		return v
	}
	elements, before := slices.Clone(value.Elements(v)), value.Elements(old)
	if elements == nil || before == nil {
		return v
	}
	if isAny && len(path) == 1 {
		return old
	}
	for i := range min(len(elements), len(before)) {
		if isAny || path[0] == i {
			elements[i] = restored(elements[i], before[i], path[1:])
		}
	}
	return elements
}
