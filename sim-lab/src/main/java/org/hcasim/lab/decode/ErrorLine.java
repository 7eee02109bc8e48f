package org.hcasim.lab.decode;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a line that may report a failed completion, as printed. Each is found by its label,
 * so their order and the text between them do not matter.
 *
 * @param status the number of a verbs status
 * @param syndrome the raw code in a Mellanox CQE, which differs from the verbs status
 */
record ErrorLine(
    int number,
    String text,
    Printer printer,
    StatusNames.@Nullable Named name,
    @Nullable PrintedNumber status,
    @Nullable PrintedNumber syndrome,
    @Nullable PrintedNumber vendorCode,
    @Nullable PrintedNumber qpn) {
  /** What may stand between a label and its value. */
  private static final String IS = "[\"']?[ =:(\\[\"']{0,6}+(?:(?:is|was) )?";

  private static final Pattern STATUS = field("(?<!exit )(?<![a-z])status(?:[ _](?:number|code))?");

  /** The text after the mlx5 driver's heading is a dump, not a status. */
  private static final Pattern ERROR_NUMBER =
      field(
          "\\b(?!(?-i:(?<=got )completion with error:))(?:completion|wc|cqe)(?: from peer \\S{1,80}+)?(?: failed)?(?: with)? err(?:or)?(?: code)?");

  private static final Pattern PROVIDER_ERRNO = field("\\bprov(?:ider)?[ _]err(?:no)?");
  private static final Pattern NUMBER_AFTER_NAME =
      Pattern.compile("(?i)(?:err|error|exceeded|flushed|aborted)'? ?\\((\\d{1,2})[)/]");
  private static final Pattern LETTER_STATUS = Pattern.compile("(?i)status" + IS + "([a-f])\\b");

  /** Counts as the status only on a line that also has a vendor code. */
  private static final Pattern LOOSE_STATUS = field("(?<!vendor[ -])\\b(?:failed|error)");

  private static final Pattern SYNDROME =
      field("(?<!vendor[ _]|err[ _]|error[ _]|hw[ _])\\bsynd(?:rome?)?");
  private static final Pattern VENDOR =
      field("(?<![a-z])vend(?:or)?(?:[ _-]?(?:err(?:or)?|synd(?:rome)?|code)){1,2}|\\bvend(?= 0x)");
  private static final Pattern BARE_VENDOR = field("\\bvendor");

  /** NFS prints "(status/vendor code)", and mlx5 "(vendor code, and two more codes)". */
  private static final Pattern UNLABELLED_VENDOR =
      Pattern.compile(
          "\\((?:\\d{1,2}/(?=0x\\w++\\))|(?=0x\\w++ 0x\\w++ 0x))" + PrintedNumber.PATTERN);

  private static final Pattern QPN =
      field("(?<!remote[ _]|dest[ _]|src[ _]|peer[ _])\\b(?:qp[ _]?num(?:ber)?|qpn|qp(?=[ =:]))");
  private static final long MAX_QPN = 0xffffff;

  private static final Pattern COMPLETION_WORDS =
      Pattern.compile(
          "(?i)(?<![a-z])(?:wc|cqe?|wr_?id|ibv|rdma|verbs|work (?:completion|request))(?![a-z])"
              + "|(?:bad|failed|poll\\w{0,3}) completion|completion (?:with|error|failed)"
              + "|completed with error|failed for slice");

  /** SPDK ends with these words whatever the status was. */
  private static final String MISLEADING = "abort requests after transport retry";

  private static final Pattern WQE = Pattern.compile("\\bwqe\\[(\\d{1,5})\\]");
  private static final Pattern WQE_OPCODE =
      Pattern.compile("(?:\\bwqe\\[\\d++\\]:|\\) opcode|: opcode) ([A-Z_]{3,20})\\b");
  private static final Pattern WC_OPCODE = Pattern.compile("(?i)opcode[ =:(]{1,3}(-?\\w{1,40})");
  private static final Pattern REQUEST =
      Pattern.compile("(?:vendor err \\d++ \\(|req_type=)(\\w{1,20})");
  private static final Pattern PEER = Pattern.compile("from peer (\\S{1,80}?)(?:<\\d++>)? with");
  private static final Pattern DEVICE =
      Pattern.compile(
          "(?:\\bhca |\\b(?=(?:mlx[45]_(?:bond_)?|bnxt_re|mthca)\\d|roce[ops]\\d|ib[ps]\\d))(\\w{1,40})");

  private static Pattern field(String label) {
    return Pattern.compile("(?i)(?:" + label + ")" + IS + PrintedNumber.PATTERN);
  }

  static ErrorLine parse(int number, String text) {
    Printer printer = Printer.of(text);
    StatusNames.Named name = text.contains(MISLEADING) ? null : StatusNames.find(text);
    int statusBase = printer == Printer.OTHER ? 0 : 10;
    PrintedNumber status = first(text, statusBase, STATUS, ERROR_NUMBER);
    if (status == null && name != null) {
      status = first(text, statusBase, NUMBER_AFTER_NAME);
    } else if (status == null && !AdapterFamily.showsForeignDriver(text)) {
      status = providerErrno(text);
    }
    PrintedNumber vendorCode = first(text, printer.base(), VENDOR);
    PrintedNumber syndrome = first(text, printer == Printer.OTHER ? 0 : 16, SYNDROME);
    if (vendorCode == null && printer != Printer.OTHER) {
      vendorCode = first(text, 16, UNLABELLED_VENDOR);
    }
    if (vendorCode == null && (status != null || name != null)) {
      // On a line that has a status, "syndrome" is the word that perftest and others use for the
      // vendor code.
      vendorCode = syndrome == null ? first(text, printer.base(), BARE_VENDOR) : syndrome;
      syndrome = null;
    } else if (vendorCode == null) {
      syndrome = null;
    } else if (status == null) {
      status = first(text, statusBase, LETTER_STATUS);
      status = status == null && name == null ? first(text, statusBase, LOOSE_STATUS) : status;
    }
    PrintedNumber qpn = first(text, printer.base(), QPN);
    return new ErrorLine(
        number,
        text,
        printer,
        name,
        status,
        syndrome,
        vendorCode,
        qpn == null || qpn.decimal() > MAX_QPN ? null : qpn);
  }

  /** If the words after the number are not a verbs status, the libfabric provider is not verbs. */
  private static @Nullable PrintedNumber providerErrno(String text) {
    Matcher errno = PROVIDER_ERRNO.matcher(text);
    return errno.find() && !text.startsWith(" (", errno.end())
        ? PrintedNumber.of(errno.group(1), 10)
        : null;
  }

  private static @Nullable PrintedNumber first(String text, int base, Pattern... fields) {
    for (Pattern field : fields) {
      Matcher found = field.matcher(text);
      if (found.find()) {
        return PrintedNumber.of(found.group(1), base);
      }
    }
    return null;
  }

  boolean hasStatus() {
    return name != null || status != null || syndrome != null;
  }

  /** Whether the line shows that it is about a completion that failed. */
  boolean isReport() {
    if (!hasStatus() || (name == null && syndrome == null && status != null && status.hex() == 0)) {
      return false;
    }
    boolean isNamed = name != null && !name.everyday();
    boolean inRange = status != null && status.decimal() < Status.values().length;
    return printer != Printer.OTHER
        || (vendorCode != null && (isNamed || syndrome != null || VENDOR.matcher(text).find()))
        || (isNamed && status != null)
        || ((isNamed || inRange || followsLabel()) && COMPLETION_WORDS.matcher(text).find());
  }

  /** Words such as "fatal error" count as a status only after a label that announces one. */
  private boolean followsLabel() {
    return name != null && (text.contains("status") || text.contains("failed for slice"));
  }

  /** Whether the line has a status's name or a vendor code, even if only inside a sentence. */
  boolean isMention() {
    return name == null
        ? status == null && vendorCode != null && vendorCode.hex() != 0
        : !name.everyday();
  }

  /** What else the line says of the request. Each value is a {@code Long} or a {@code String}. */
  Map<String, Object> details() {
    Map<String, Object> details = new LinkedHashMap<>();
    if (!put(details, "opcode", WQE_OPCODE)) {
      put(details, "printed_opcode", WC_OPCODE);
    }
    Matcher wqe = WQE.matcher(text);
    if (wqe.find()) {
      details.put("wqe_counter", Long.parseLong(wqe.group(1)));
    }
    put(details, "request", REQUEST);
    put(details, "peer", PEER);
    put(details, "device", DEVICE);
    return details;
  }

  private boolean put(Map<String, Object> details, String key, Pattern field) {
    Matcher found = field.matcher(text);
    if (found.find()) {
      details.put(key, found.group(1));
    }
    return details.containsKey(key);
  }
}
