package org.hcasim.hca.inspect.script;

import static org.hcasim.hca.inspect.script.ScriptValues.object;
import static org.hcasim.hca.inspect.script.ScriptValues.unsigned;

import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.SgList;

/** Reads the key operations (binds and registrations) of a script's requests. */
public final class ScriptKeys {
  private static final List<String> ACCESS =
      List.of(
          "LOCAL_WRITE", "REMOTE_WRITE", "REMOTE_READ", "REMOTE_ATOMIC", "MW_BIND", "ZERO_BASED");

  private ScriptKeys() {}

  /** The list under {@code access}, as bits of {@code Access}. */
  public static int access(Input operation) {
    return ScriptValues.mask(operation, "access", "access flag", ACCESS);
  }

  /**
   * Reads a {@code reg_mr} and allocates a key for it. Without {@code pages}, the request's SGEs
   * are the byte ranges to register.
   */
  public static KeyOperation fastRegister(Input typed, SgList pieces, Driver driver) {
    boolean paged = typed.get("pages") != null;
    Input mr =
        paged
            ? object(typed, "addr", "length", "access", "page_size", "pages")
            : object(typed, "addr", "access", "pages");
    List<Long> pages = ScriptValues.items(mr, "pages").stream().map(p -> unsigned(p, 64)).toList();
    int key = driver.allocateKey(KeyKind.FAST_REGISTER, paged ? pages.size() : pieces.size());
    long address = unsigned(mr, "addr", 64);
    if (!paged) {
      return new KeyOperation.RegisterPieces(key, address, access(mr), pieces);
    }
    long lengthBytes = unsigned(mr.require("length"), 63);
    int pageBytes = ScriptValues.count(mr, "page_size", 4096, 1, 1 << 30);
    return new KeyOperation.RegisterPages(key, address, lengthBytes, access(mr), pageBytes, pages);
  }
}
