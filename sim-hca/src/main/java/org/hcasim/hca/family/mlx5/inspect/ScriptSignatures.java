package org.hcasim.hca.family.mlx5.inspect;

import static org.hcasim.hca.inspect.script.ScriptValues.bits;
import static org.hcasim.hca.inspect.script.ScriptValues.count;
import static org.hcasim.hca.inspect.script.ScriptValues.object;

import org.hcasim.core.param.Input;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.inspect.script.ScriptKeys;
import org.hcasim.hca.inspect.script.ScriptValues;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Protection;
import org.hcasim.hca.verbs.SgList;
import org.jspecify.annotations.Nullable;

/** Reads a script's {@code sig_mr}, which gets a new key from the driver. */
final class ScriptSignatures {
  private ScriptSignatures() {}

  /** The request's {@code sg_list} gives the data, and then any separate protection. */
  static KeyOperation read(Input typed, SgList buffers, Driver driver) {
    Input mr = object(typed, "access", "memory", "wire", "check_mask");
    return new KeyOperation.RegisterSignature(
        driver.allocateKey(KeyKind.SIGNATURE, buffers.size()),
        ScriptKeys.access(mr),
        buffers,
        protection(mr.get("memory")),
        protection(mr.get("wire")),
        count(mr, "check_mask", Protection.CHECK_ALL, 0, Protection.CHECK_ALL));
  }

  private static @Nullable Protection protection(@Nullable Input typed) {
    if (typed == null) {
      return null;
    }
    Input dif =
        object(
            typed,
            "block_size",
            "guard",
            "guard_seed",
            "app_tag",
            "app_tag_mask",
            "ref_tag",
            "ref_remap",
            "escape");
    Input guard = dif.get("guard");
    Input escape = dif.get("escape");
    return new Protection(
        count(dif, "block_size", 512, 1, Integer.MAX_VALUE),
        guard == null
            ? Protection.Guard.CRC
            : ScriptValues.constant(guard, "guard", Protection.Guard.class),
        bits(dif, "guard_seed", 16),
        bits(dif, "app_tag", 16),
        count(dif, "app_tag_mask", 0xffff, 0, 0xffff),
        bits(dif, "ref_tag", 32),
        ScriptValues.flag(dif, "ref_remap"),
        escape == null
            ? Protection.Escape.NONE
            : ScriptValues.constant(escape, "escape", Protection.Escape.class));
  }
}
