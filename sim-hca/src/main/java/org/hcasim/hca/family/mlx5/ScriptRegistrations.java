package org.hcasim.hca.family.mlx5;

import static org.hcasim.hca.inspect.ScriptValues.bits;
import static org.hcasim.hca.inspect.ScriptValues.count;
import static org.hcasim.hca.inspect.ScriptValues.items;
import static org.hcasim.hca.inspect.ScriptValues.object;
import static org.hcasim.hca.inspect.ScriptValues.unsigned;

import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.inspect.ScriptValues;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Protection;
import org.hcasim.hca.verbs.SgList;
import org.jspecify.annotations.Nullable;

/** Reads the registrations of a script's requests. Each gets a new key from the driver. */
final class ScriptRegistrations {
  private static final List<String> ACCESS =
      List.of("LOCAL_WRITE", "REMOTE_WRITE", "REMOTE_READ", "REMOTE_ATOMIC");

  private ScriptRegistrations() {}

  /** The request's {@code sg_list} gives the pieces, unless {@code reg_mr} lists pages. */
  static KeyOperation fastRegister(Input typed, SgList pieces, Driver driver) {
    if (typed.get("pages") == null) {
      Input mr = object(typed, "addr", "access", "pages");
      int key = driver.allocateKey(KeyKind.FAST_REGISTER, pieces.size());
      return new KeyOperation.RegisterPieces(key, unsigned(mr, "addr", 64), access(mr), pieces);
    }
    Input mr = object(typed, "addr", "length", "access", "page_size", "pages");
    List<Long> pages = items(mr, "pages").stream().map(page -> unsigned(page, 64)).toList();
    return new KeyOperation.RegisterPages(
        driver.allocateKey(KeyKind.FAST_REGISTER, pages.size()),
        unsigned(mr, "addr", 64),
        unsigned(mr.require("length"), 63),
        access(mr),
        count(mr, "page_size", 4096, 1, 1 << 30),
        pages);
  }

  /** The request's {@code sg_list} gives the data, and then any separate protection. */
  static KeyOperation signature(Input typed, SgList buffers, Driver driver) {
    Input mr = object(typed, "access", "memory", "wire", "check_mask");
    return new KeyOperation.RegisterSignature(
        driver.allocateKey(KeyKind.SIGNATURE, buffers.size()),
        access(mr),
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

  private static int access(Input mr) {
    return ScriptValues.mask(mr, "access", "access flag", ACCESS);
  }
}
