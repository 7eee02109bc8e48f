package org.hcasim.hca.host.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.List;
import org.hcasim.core.param.CustomSyntax;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;

/** An IOMMU, which translates the pages of each payload DMA that passes the CPU. */
public record IommuSpec(
    @Param(
            key = "enabled",
            byDefault = "true",
            doc =
                "Whether the IOMMU translates addresses. If not, as with `iommu=pt`, it costs nothing.")
        boolean enabled,
    @Param(
            key = "tlb_entries",
            byDefault = "64",
            min = "1",
            max = "1048576",
            doc =
                "How many page translations its TLB holds, for all adapters together. A page has `page_size`.")
        int tlbEntries,
    @Param(
            key = "miss_cost",
            unit = Unit.TIME,
            byDefault = "330ns",
            min = "0ns",
            max = "1ms",
            doc = "The time of one walk of the page tables.")
        long missPs,
    @Param(
            key = "walkers",
            byDefault = "6",
            min = "1",
            max = "1024",
            doc = "How many TLB misses it serves at once.")
        int walkers)
    implements CustomSyntax {

  public static IommuSpec read(Input input) {
    return Params.bindKeys(
        IommuSpec.class,
        input.isObject() ? input : input.emptyObject().with(List.of("enabled"), input));
  }

  @Override
  public JsonNode toJson() {
    return enabled ? Params.keysToJson(this) : BooleanNode.FALSE;
  }
}
