#include <gtest/gtest.h>

#include <random>

#include "support/error.h"
#include "support/text.h"
#include "svd/generate.h"
#include "svd/table.h"

namespace vole::svd {
namespace {

const std::string sample = R"(<?xml version="1.0" encoding="utf-8"?>
<device><name>Demo 1</name><size>32</size><resetValue>0x10</resetValue>
<peripherals>
  <peripheral><name>TIMER0</name><groupName>TIMER</groupName><baseAddress>0x40000000</baseAddress>
    <interrupt><name>TIMER0</name><value>9</value></interrupt>
    <registers>
      <register><name>CTRL</name><addressOffset>0</addressOffset><description>Prose.</description><fields>
        <field><name>MODE</name><bitOffset>4</bitOffset><bitWidth>2</bitWidth><enumeratedValues><name>Modes</name>
          <enumeratedValue><name>Once</name><value>#10</value></enumeratedValue>
          <enumeratedValue><name>Any</name><value>#x1</value></enumeratedValue>
        </enumeratedValues></field>
        <field><name>DONE%s</name><dim>2</dim><dimIncrement>1</dimIncrement><dimIndex>A-B</dimIndex>
          <lsb>0</lsb><msb>0</msb><modifiedWriteValues>oneToClear</modifiedWriteValues></field>
        <field><name>NEXT</name><bitRange>[9:8]</bitRange><enumeratedValues derivedFrom="Modes"/></field>
      </fields></register>
      <register derivedFrom="CTRL"><name>COPY</name><addressOffset>4</addressOffset></register>
      <cluster><name>CH[%s]</name><dim>2</dim><dimIncrement>0x10</dimIncrement><addressOffset>0x20</addressOffset>
        <access>read-only</access>
        <register><name>COUNT</name><addressOffset>2</addressOffset><size>16</size><resetValue>7</resetValue></register>
      </cluster>
    </registers>
  </peripheral>
  <peripheral derivedFrom="TIMER0"><name>TIMER1</name><baseAddress>0x40001000</baseAddress>
    <interrupt><name>TIMER1</name><value>3</value></interrupt></peripheral>
</peripherals></device>
)";

// This text is version 1 of the format, which every later release must read.
const std::string stored = R"(vole-registers 1
device Demo_1
interrupt TIMER1 3
interrupt TIMER0 9
block TIMER
register CTRL 0 32 rw 0x10
 field DONEA 0 1 rw w1c
 field DONEB 1 1 rw w1c
 field MODE 4 2 rw Once=2
 field NEXT 8 2 rw Once=2
register COPY 0x4 32 rw 0x10 like CTRL
cluster CH 0x20 array 2 0x10
 register COUNT 0x2 16 ro 0x7
end
peripheral TIMER0 0x40000000 TIMER
peripheral TIMER1 0x40001000 TIMER
)";

std::string as_windows_saves(const std::string& text) {
  return "\xEF\xBB\xBF" + replace_all(text.substr(0, text.size() - 1), "\n", "\r\n");
}

std::string refusal(Table (*parse)(std::string_view, const std::string&), const std::string& text) {
  try {
    parse(text, "file");
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Svd, BecomesTheStoredTable) {
  EXPECT_EQ(format_table(parse_svd(sample, "")), stored);
  EXPECT_TRUE(parse_table(stored, "") == parse_svd(sample, ""));
  EXPECT_EQ(format_table(parse_svd(as_windows_saves(sample), "")), stored);
  EXPECT_EQ(format_table(parse_table(as_windows_saves(stored), "")), stored);
}

TEST(Svd, PlacesRegisters) {
  Table table = parse_table(stored, "");
  std::vector<PlacedRegister> placed = place_registers(table, *table.find("TIMER1"));
  ASSERT_EQ(placed.size(), 4U);
  EXPECT_EQ(placed[3].name, "CH[1].COUNT");
  EXPECT_EQ(placed[3].address, 0x40001032U);
}

TEST(Svd, SaysWhatIsWrong) {
  auto with = [](const char* old_part, const char* new_part) {
    return refusal(parse_svd, replace_all(sample, old_part, new_part));
  };
  EXPECT_EQ(with("[9:8]", "[32:8]"), "file: field NEXT does not fit register CTRL");
  EXPECT_EQ(with("0x40001000", "soon"), "file:23: \"soon\" is not a 32-bit number");
  EXPECT_EQ(with("derivedFrom=\"CTRL\"", "derivedFrom=\"NONE\""),
            "file:16: derivedFrom names \"NONE\", which does not exist");
  EXPECT_EQ(with("<register><name>CTRL", "<register derivedFrom=\"COPY\"><name>CTRL"),
            "file:7: derivedFrom forms a cycle or too long a chain");
  EXPECT_EQ(with("<dim>2</dim><dimIncrement>1<", "<dim>4000000000</dim><dimIncrement>1<"),
            "file:12: more than 1000000 registers, fields and values");
  EXPECT_EQ(refusal(parse_svd, "<html/>"), "file: not an SVD file: no <device> with <peripherals>");
  EXPECT_EQ(refusal(parse_table, "vole-registers 2\n"),
            "file:1: this release cannot read version 2 of the register table");
}

TEST(Svd, DamagedInputIsRefusedOrUsable) {
  std::mt19937 random(1);
  int usable = 0;
  for (int round = 0; round < 4000; ++round) {
    bool is_xml = round % 2 == 0;
    std::string text = is_xml ? sample : stored;
    text.replace(random() % text.size(), random() % 6, text.substr(random() % text.size(), random() % 6));
    Table table;
    try {
      table = (is_xml ? parse_svd : parse_table)(text, "");
    } catch (const Error&) {
      continue;
    }
    ++usable;
    ASSERT_TRUE(parse_table(format_table(table), "") == table) << text;
    ASSERT_FALSE(generate_go(table, "demo").empty() || generate_cxx(table, "demo").empty());
  }
  EXPECT_GT(usable, 100);
}

TEST(Svd, GoHasTinyGosNames) {
  std::string go = generate_go(parse_table(stored, ""), "demo");
  for (const char* part :
       {"TIMER1 = (*TIMER_Type)(unsafe.Pointer(uintptr(0x40001000)))", "IRQ_TIMER0 = 9", "IRQ_max = 9",
        "TIMER_CTRL_DONEB = 0x2", "TIMER_CTRL_MODE_Pos = 4", "TIMER_CTRL_MODE_Msk = 0x30",
        "TIMER_CTRL_MODE_Once = 0x2", "SetCTRL_MODE(v uint32)",
        "COPY volatile.Register32\n\t_ [24]byte\n\tCH [2]TIMER_CH_Type\n",
        "{\n\t_ [2]byte\n\tCOUNT volatile.Register16\n\t_ [12]byte\n}"}) {
    EXPECT_NE(go.find(part), std::string::npos) << part;
  }
}

// The addresses are from the chips' datasheets.
TEST(Svd, ChipsHaveTheirTables) {
  auto address = [](const char* chip, const char* peripheral, const char* name) {
    Table table = load_chip_table(chip);
    for (const PlacedRegister& placed : place_registers(table, *table.find(peripheral))) {
      if (placed.name == name) return placed.address;
    }
    return 0U;
  };
  EXPECT_EQ(address("rp2040", "UART1", "UARTFR"), 0x40038018U);
  EXPECT_EQ(address("nrf52840", "P1", "PIN_CNF[3]"), 0x50000A0CU);
  EXPECT_EQ(address("nrf52840", "UARTE0", "TXD.MAXCNT"), 0x40002548U);
  EXPECT_EQ(address("bl602", "uart", "uart_fifo_wdata"), 0x4000A088U);
}

}  // namespace
}  // namespace vole::svd
