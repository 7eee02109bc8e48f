package org.hcasim.hca.family.mthca;

import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.family.mthca.layout.Generation;
import org.hcasim.hca.family.mthca.layout.Limits;

/** An Arbel's limits. */
public record ArbelOptions(
    @Param(
            key = "max_qp_wr",
            byDefault = "16384",
            min = "1",
            max = "16384",
            powerOfTwo = true,
            doc = InfiniHost.MAX_WR_DOC)
        int maxWr,
    @Param(key = "max_sge", byDefault = "27", min = "1", max = "59", doc = InfiniHost.MAX_SGE_DOC)
        int maxSge,
    @Param(
            key = "max_srq_sge",
            byDefault = "27",
            min = "1",
            max = "31",
            doc = InfiniHost.MAX_SRQ_SGE_DOC)
        int maxSrqSge,
    @Param(
            key = "max_desc_sz",
            unit = Unit.SIZE,
            byDefault = "496",
            min = "128",
            max = "1008",
            doc = InfiniHost.MAX_WQE_DOC)
        int maxWqeBytes,
    @Param(
            key = "max_cqe",
            byDefault = "131071",
            min = "1",
            max = "131071",
            doc = InfiniHost.MAX_CQE_DOC)
        int maxCqe) {

  Limits limits() {
    return new Limits(Generation.ARBEL, maxWr, maxSge, maxSrqSge, maxWqeBytes, maxCqe);
  }
}
