package org.hcasim.lab.decode;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.VendorCode;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * Decides what the numbers of an error line mean, and adds a note for each one that stays
 * ambiguous.
 */
final class ErrorInterpreter {
  private static final ImmutableList<Status> BY_NUMBER = ImmutableList.copyOf(Status.values());

  private final ErrorLine line;
  private final @Nullable AdapterFamily family;
  private final List<AdapterFamily> candidates;
  private final List<String> notes = new ArrayList<>();

  private ErrorInterpreter(ErrorLine line, @Nullable AdapterFamily family) {
    this.line = line;
    this.family = family;
    this.candidates =
        family != null
            ? List.of(family)
            : AdapterFamily.showsForeignDriver(line.text()) ? List.of() : AdapterFamily.ALL;
  }

  static PrintedError of(ErrorLine line, @Nullable AdapterFamily family) {
    return new ErrorInterpreter(line, family).read();
  }

  private PrintedError read() {
    Status status = status();
    Map<String, Object> facts = new LinkedHashMap<>();
    PrintedNumber printed = line.vendorCode();
    Long vendorCode = printed == null ? null : vendorCode(printed, status);
    if (vendorCode != null) {
      notes.add(meaningOf(vendorCode, status));
    }
    PrintedNumber qpn = line.qpn();
    if (qpn != null) {
      facts.put("qpn", qpn.decimal());
      if (!qpn.isCertain()) {
        notes.add(
            "The QP number is read as decimal. If the program prints it in hex, it is 0x"
                + qpn.digits()
                + ".");
      }
    }
    facts.putAll(line.details());
    if (facts.containsKey("printed_opcode")) {
      notes.add(
          "After an error, verbs leaves a completion's opcode and length undefined: do not rely on"
              + " the printed ones.");
    }
    return new PrintedError(
        new PrintedError.Identity(
            line.printer(),
            family == null ? null : family.name(),
            status,
            vendorCode,
            printed == null || printed.isCertain() ? null : printed),
        line.number(),
        facts,
        notes);
  }

  private @Nullable Status status() {
    StatusNames.Named name = line.name();
    PrintedNumber syndrome = line.syndrome();
    PrintedNumber number = line.status();
    if (name != null && line.printer() == Printer.MLX5_QP_EVENT) {
      Status meant = ofSyndrome(BY_NUMBER.indexOf(name.status()));
      if (meant != null && meant != name.status()) {
        notes.add("The driver names this syndrome wrongly, as if its number were a status.");
        return meant;
      }
    }
    if (name != null && (!name.everyday() || (number == null && syndrome == null))) {
      return name.status();
    } else if (number != null) {
      return ofNumber(number);
    } else if (syndrome == null) {
      notes.add("hcasim finds no status in this line.");
      return null;
    }
    Status status = ofSyndrome(syndrome.hex());
    if (!syndrome.isCertain()) {
      Status other = ofSyndrome(syndrome.decimal());
      boolean isDecimal = status == null || isConfirmed(other);
      if (status != null && other != null && !isConfirmed(status) && !isDecimal) {
        notes.add(
            "The syndrome's base cannot be told. It is read as hex; in decimal it is "
                + other
                + ".");
      }
      status = isDecimal ? other : status;
    }
    if (status == null) {
      notes.add("The drivers know no syndrome " + syndrome.digits() + ".");
    }
    return status == null ? Status.GENERAL_ERR : status;
  }

  private @Nullable Status ofNumber(PrintedNumber number) {
    Status status = verbsStatus(number.decimal());
    Status raw = ofSyndrome(number.hex());
    if (line.printer() == Printer.LIBFABRIC) {
      notes.add("libfabric's prov_errno is a verbs status only if the provider is verbs.");
    }
    if (isConfirmed(status)) {
      return status;
    } else if (line.printer() == Printer.OTHER && isConfirmed(raw)) {
      notes.add(
          "By its vendor code, status "
              + number.digits()
              + " is the adapter's raw syndrome in hex"
              + (status == null ? "." : ". As a verbs status it would be " + status + "."));
      return raw;
    } else if (status == null) {
      notes.add("hcasim knows no status " + number.digits() + ".");
    } else if (!number.isCertain() && verbsStatus(number.hex()) != null) {
      notes.add(
          "The base of status %s cannot be told. It is read as decimal, as programs nearly always print it; in hex it would be %s."
              .formatted(number.digits(), verbsStatus(number.hex())));
    }
    return status;
  }

  private static @Nullable Status verbsStatus(long number) {
    return number < BY_NUMBER.size() ? BY_NUMBER.get((int) number) : null;
  }

  private static @Nullable Status ofSyndrome(long syndrome) {
    return AdapterFamily.ALL.stream()
        .map(each -> each.annotator().statusOfSyndrome((int) syndrome))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Whether the line's vendor code, in decimal or hex, is a known code for this status. */
  private boolean isConfirmed(@Nullable Status status) {
    PrintedNumber code = line.vendorCode();
    return code != null && (goTogether(code.decimal(), status) || goTogether(code.hex(), status));
  }

  private boolean goTogether(long code, @Nullable Status status) {
    return candidates.stream()
        .flatMap(each -> known(each, code))
        .anyMatch(known -> known.status() == status);
  }

  private static Stream<VendorCode> known(AdapterFamily family, long code) {
    return family.annotator().vendorCodes().stream().filter(known -> known.code() == code);
  }

  /** Returns null if the code's base cannot be determined. */
  private @Nullable Long vendorCode(PrintedNumber code, @Nullable Status status) {
    if (code.isCertain()) {
      return code.decimal();
    }
    String both =
        "The line does not show the base of vendor code %s: it is %s if decimal, and %s if hex."
            .formatted(code.digits(), Annotation.hex(code.decimal()), Annotation.hex(code.hex()));
    boolean isHex = goTogether(code.hex(), status);
    if (isHex != goTogether(code.decimal(), status)) {
      notes.add(
          both
              + " It is read as "
              + (isHex ? "hex" : "decimal")
              + ", since that code comes with this status.");
      return isHex ? code.hex() : code.decimal();
    } else if (!candidates.isEmpty() && code.hex() > 0xff && code.decimal() <= 0xff) {
      notes.add(both + " It is read as decimal, since the codes that hcasim knows are one byte.");
      return code.decimal();
    }
    notes.add(both + " The base cannot be told; look at the program's format string.");
    notes.add("If decimal: " + meaningOf(code.decimal(), status));
    notes.add("If hex: " + meaningOf(code.hex(), status));
    return null;
  }

  private String meaningOf(long code, @Nullable Status status) {
    String mismatch = null;
    for (AdapterFamily each : candidates) {
      for (VendorCode known : known(each, code).toList()) {
        String start = "Vendor code " + Annotation.hex(code) + " of " + each.name();
        if (known.status() == status) {
          return family != null
              ? known.sentence()
              : start + " " + known.meaning() + ". The text does not show the adapter's family.";
        } else if (mismatch == null && code != 0) {
          mismatch = start + " usually comes with " + known.status() + ".";
        }
      }
    }
    return mismatch != null
        ? mismatch
        : code == 0 ? "Vendor code 0 adds nothing to the status." : VendorCode.unknown(code);
  }
}
