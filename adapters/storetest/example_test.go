package storetest_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/coilworks/coilworks/adapters/memstore"
	"github.com/coilworks/coilworks/adapters/storetest"
	"github.com/coilworks/coilworks/mcpserver"
)

// This is all that a host writes, with its own stores in place of these.
func Example() {
	ctx := context.Background()
	fmt.Println(storetest.Accounts(ctx, memstore.New()))
	fmt.Println(storetest.Projects(ctx, memstore.New()))
	fmt.Println(storetest.Quotas(ctx, new(mcpserver.MemoryQuotas)))
	// Output:
	// <nil>
	// <nil>
	// <nil>
}

// bottomless forgets the limit on an owner's space.
type bottomless struct{ *memstore.Store }

func (s bottomless) AddVersion(ctx context.Context, owner string, projectID int32, status string, v *mcpserver.Version, _ int64) error {
	return s.Store.AddVersion(ctx, owner, projectID, status, v, mcpserver.Unlimited)
}

func ExampleProjects() {
	err := storetest.Projects(context.Background(), bottomless{memstore.New()})
	broken, _, _ := strings.Cut(err.Error(), ":")
	fmt.Println(broken)
	// Output: an owner's space is never exceeded
}
