package org.hcasim.lab.scenario;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Params;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.hca.host.route.GpuPathSpec;
import org.hcasim.hca.host.route.SocketLinkSpec;
import org.hcasim.hca.profile.HostValues;
import org.hcasim.hca.profile.Profile;
import org.jspecify.annotations.Nullable;

/**
 * Values fitted to one machine. They override the profile's, and the scenario's own override them.
 */
public record Calibration(
    @Param(
            key = "format",
            byDefault = "1",
            min = "1",
            doc =
                "2, or 1 for a fit by release 1, which keeps the host that its `profile` had then. `null` is refused.")
        int format,
    @Param(
            key = "profile",
            doc = "The adapter that was fitted. A run with another adapter gets a finding.")
        @Nullable String profile,
    @Param(
            key = "setup",
            doc =
                "The link and hops on which the fit was made, as command-line options. `perftest` prints a notice if it runs on others.")
        @Nullable String setup,
    @Param(
            key = "notes",
            byDefault = "[]",
            doc = "Which keys were fitted to which measurements, and the remaining error.")
        List<String> notes,
    @Param(key = "adapter", doc = "Fitted values for keys under `adapter`.")
        @Nullable Input adapter,
    @Param(key = "pcie", doc = "Fitted values for keys under `pcie`.") @Nullable Input pcie,
    @Param(key = "cpu", doc = "Fitted values for keys under `cpu`.") @Nullable Input cpu,
    @Param(key = "socket_link", doc = "Fitted values for keys under `socket_link`.")
        @Nullable SocketLinkSpec socketLink,
    @Param(
            key = "gpu_paths",
            doc = "Fitted values for keys under `gpus`, by the path that they hold for.")
        @Nullable Map<GpuPath, GpuPathSpec> gpuPaths,
    @Param(key = "jitter", doc = "The fitted jitter.") @Nullable JitterSpec jitter,
    @Param(key = "fit", doc = "A record of the fit, for people; no run reads it.")
        @Nullable Input fit) {
  public static final int FORMAT = 2;

  /** From a file relative to {@code folder}, or from the file's content written in place. */
  public static Calibration read(Input fileOrObject, Path folder) {
    Input content =
        fileOrObject.isObject() ? fileOrObject : JsonReader.read(fileOrObject.existingFile(folder));
    Params.checkFormat(content, FORMAT);
    return Params.bind(Calibration.class, content);
  }

  Profile appliedTo(Profile base) {
    return base.overlaidWith(firstReleaseHost(base))
        .overlaidWith(adapter)
        .overlaidWith(Profile.PCIE, pcie)
        .overlaidWith(Profile.CPU, cpu);
  }

  /** A fit of format 1 was made on the host that its adapter's profile then carried. */
  private @Nullable Input firstReleaseHost(Profile base) {
    return format == 1 && profile != null && HostValues.areDefaultIn(base)
        ? HostValues.ofFirstRelease(profile)
        : null;
  }
}
