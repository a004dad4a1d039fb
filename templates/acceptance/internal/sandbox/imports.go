package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"providergen.invalid/terraform/internal/wire"
)

// NotFound matches the error from importing an object that does not exist.
var NotFound = regexp.MustCompile(`non-existent remote object`)

// Remember is a check that notes the resource's attributes for the imports that follow.
func (test *Test) Remember(state *terraform.State) error {
	applied, ok := state.RootModule().Resources[test.Address]
	if !ok {
		return fmt.Errorf("the state lacks %s", test.Address)
	}
	test.applied = applied.Primary.Attributes
	return nil
}

// ImportID returns the identifier of the object that was remembered.
func (test *Test) ImportID(*terraform.State) (string, error) {
	parts := make([]string, len(test.Identity))
	for i, path := range test.Identity {
		parts[i] = test.applied[path]
		if len(parts) > 1 {
			parts[i] = strings.NewReplacer("%", "%25", "/", "%2F").Replace(parts[i])
		}
	}
	return cmp.Or(strings.Join(parts, "/"), "singleton"), nil
}

// ReadsBack checks that an import, which starts with no state, shows the remembered values of these
// attributes. The API may spell them otherwise, and may reorder or add to a collection.
func (test *Test) ReadsBack(paths ...string) resource.ImportStateCheckFunc {
	kind, _, _ := strings.Cut(test.Address, ".")
	return func(states []*terraform.InstanceState) error {
		var problems []error
		for _, path := range paths {
			var shown []string
			for _, state := range states {
				if state.Ephemeral.Type == kind {
					shown = append(shown, valuesAt(state.Attributes, path)...)
				}
			}
			for _, want := range valuesAt(test.applied, path) {
				if !slices.ContainsFunc(shown, func(got string) bool { return wire.IsRespelt(got, want) }) {
					problems = append(problems, fmt.Errorf("%s: the import shows %q, and not %q", path, shown, want))
				}
			}
		}
		return errors.Join(problems...)
	}
}

// valuesAt returns an attribute's value, or its elements, from flattened state.
func valuesAt(attributes map[string]string, path string) (values []string) {
	for key, value := range attributes {
		isLength := strings.HasSuffix(key, ".#") || strings.HasSuffix(key, ".%")
		if key == path || strings.HasPrefix(key, path+".") && !isLength {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}
