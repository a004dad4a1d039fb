// Package sandbox holds what the acceptance tests share.
package sandbox

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/acctest"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

const locals = `locals {
  prefix     = %q
  password   = %q
  repository = %q
}
`

// Test is one run of one resource's test.
type Test struct {
	// Resource is the resource's name without the provider's, and its folder under testdata.
	Resource string
	// Address is the resource's address in the configurations.
	Address string
	// Identity lists the attributes that an import identifier is made of.
	Identity []string
	// Variables lists the values that only the user can give.
	Variables []string
	// Caution says why the test may leave a trace, if it may.
	Caution string

	t      *testing.T
	locals string
	// applied holds the resource's attributes after the last apply.
	applied map[string]string
}

// Begin skips the test unless it was asked for and can run. It fails the test if the variable
// endpoint is empty, since the provider would then call the API's own server.
func (test *Test) Begin(t *testing.T, endpoint string) {
	t.Helper()
	if os.Getenv(resource.EnvTfAcc) == "" {
		t.Skipf("Set %s=1 to run the acceptance tests.", resource.EnvTfAcc)
	}
	if os.Getenv(endpoint) == "" {
		t.Fatalf("Set %s to the URL of a sandbox. These tests create and delete objects.", endpoint)
	}
	if test.Caution != "" && !slices.Contains(strings.Split(os.Getenv("TF_ACC_ALSO"), ","), test.Resource) {
		t.Skipf("Skipped, because %s. To run it, set TF_ACC_ALSO=%s.", test.Caution, test.Resource)
	}
	for _, name := range test.Variables {
		if os.Getenv("TF_VAR_"+name) == "" {
			t.Skipf("Set TF_VAR_%s to run this test. See testdata/%s/needs.tf.", name, test.Resource)
		}
	}
	chooseProgram(t)
	prefix := "tf" + acctest.RandStringFromCharSet(4, acctest.CharSetAlpha)
	repository, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	repository = strings.NewReplacer("${", "$${", "%{", "%%{").Replace(repository)
	test.locals = fmt.Sprintf(locals, prefix, rand.Text(), repository)
	test.t = t
}

// chooseProgram keeps terraform-plugin-testing from downloading Terraform, and sets it up for OpenTofu.
func chooseProgram(t *testing.T) {
	t.Helper()
	program := os.Getenv("TF_ACC_TERRAFORM_PATH")
	if program == "" && os.Getenv("TF_ACC_TERRAFORM_VERSION") != "" {
		return
	}
	for _, name := range []string{"tofu", "terraform"} {
		if program == "" {
			program, _ = exec.LookPath(name)
		}
	}
	if program == "" {
		t.Fatal("Install OpenTofu or Terraform, or set TF_ACC_TERRAFORM_PATH.")
	}
	t.Setenv("TF_ACC_TERRAFORM_PATH", program)
	if strings.HasPrefix(filepath.Base(program), "tofu") {
		t.Setenv(resource.EnvTfAccProviderHost, "registry.opentofu.org")
		t.Setenv(resource.EnvTfAccProviderNamespace, "hashicorp")
	}
}

// Config joins these files of the resource's folder.
func (test *Test) Config(files ...string) string {
	test.t.Helper()
	parts := []string{test.locals}
	for _, name := range files {
		text, err := os.ReadFile(filepath.Join("testdata", test.Resource, name))
		if err != nil {
			test.t.Fatal(err)
		}
		parts = append(parts, string(text))
	}
	return strings.Join(parts, "\n")
}
