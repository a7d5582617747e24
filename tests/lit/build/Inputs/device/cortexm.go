//go:build cortexm

package main

import "device/arm"

const number = 29

func raise() {
	arm.NVIC.ISPR[0].Set(1 << number)
	arm.Asm("dsb\nisb")
}

func acknowledge() {}

func registersAgree() bool {
	const designerArm = 0x41
	sum := arm.AsmFull("adds {}, {a}, {b}", map[string]interface{}{"a": uintptr(40), "b": uintptr(2)})
	return arm.SCB.CPUID.Get()>>arm.SCB_CPUID_IMPLEMENTER_Pos == designerArm &&
		arm.NVIC.IPR[number/4].Get() == 0xC0<<(number%4*8) && sum == 42
}
