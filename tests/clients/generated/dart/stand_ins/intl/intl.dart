// Stands in for package:intl, which a generated client needs only to write a date with no time.

class DateFormat {
  DateFormat(String pattern) : assert(pattern == 'yyyy-MM-dd');

  String format(DateTime date) => date.toIso8601String().substring(0, 10);
}
